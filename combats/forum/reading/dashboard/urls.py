from django.urls import path

from . import views

urlpatterns = [
    path("combats/<int:pk>/paste/", views.paste, name="paste"),
    path("combats/<int:pk>/paste/accept/", views.accept, name="accept_paste"),
    path("combats/<int:pk>/paste/names/", views.other_names, name="other_names"),
    path("play/<slug:token>/line/", views.line, name="own_line"),
]
