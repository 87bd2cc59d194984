from django.urls import path

from .views import shelf

app_name = "rulesets"
urlpatterns = [path("rulesets/", shelf.list_rulesets, name="list")]
