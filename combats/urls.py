from django.urls import URLPattern

app_name = "combats"
urlpatterns: list[URLPattern] = []
