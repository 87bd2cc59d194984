from django.urls import path

from . import dialogs, views

urlpatterns = [
    path("combats/<int:pk>/notes/", dialogs.edit_notes, name="notes"),
    path("combats/<int:pk>/encounter/", dialogs.save, name="save_encounter"),
    path("encounters/", views.listing, name="encounters"),
    path("encounters/<int:encounter_id>/", views.start, name="encounter"),
    path("encounters/<int:encounter_id>/notes/", views.describe, name="describe_encounter"),
    path("encounters/<int:encounter_id>/change/", views.change, name="change_encounter"),
    path("encounters/<int:encounter_id>/delete/", views.delete, name="delete_encounter"),
]
