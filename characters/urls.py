from django.urls import path

from . import views

app_name = "characters"
urlpatterns = [
    path("characters/", views.list_characters, name="list"),
    path("characters/new/", views.create, {"monster": False}, name="new"),
    path("bestiary/", views.list_monsters, name="bestiary"),
    path("bestiary/new/", views.create, {"monster": True}, name="new_monster"),
    path("sheets/<int:pk>/", views.show, name="sheet"),
    path("sheets/<int:pk>/edit/", views.edit, name="edit"),
    path("sheets/<int:pk>/retire/", views.retire, name="retire"),
    path("sheets/<int:pk>/restore/", views.restore, name="restore"),
]
