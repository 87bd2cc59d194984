from django.urls import path, re_path

from .views import bosses, editing, for_the_forum, gm, inventions, leaving, own_fields, player, reading

app_name = "characters"
urlpatterns = [
    path("characters/", reading.list_characters, name="list"),
    path("characters/new/", editing.create_character, name="new"),
    path("characters/rest/", gm.rest, name="rest"),
    path("characters/fields/", own_fields.index, name="fields"),
    path("characters/fields/<int:pk>/", own_fields.edit, name="field"),
    path("characters/fields/<int:pk>/remove/", own_fields.remove, name="remove_field"),
    path("bestiary/", reading.list_monsters, name="bestiary"),
    path("bestiary/new/", editing.create_monster, name="new_monster"),
    path("sheets/<int:pk>/", reading.show, name="sheet"),
    path("sheets/<int:pk>/history/", reading.history, name="history"),
    path("sheets/<int:pk>/edit/", editing.edit, name="edit"),
    path("sheets/<int:pk>/details/", own_fields.fill_in, name="fill_in"),
    path("sheets/<int:pk>/loadout/", player.loadout, name="loadout"),
    path("sheets/<int:pk>/inventions/<str:key>/", inventions.create, name="invent"),
    path("sheets/<int:pk>/inventions/<str:key>/<int:row_pk>/", inventions.edit, name="invention"),
    path(
        "sheets/<int:pk>/inventions/<str:key>/<int:row_pk>/delete/",
        inventions.delete,
        name="delete_invention",
    ),
    path("sheets/<int:pk>/portrait/", player.portrait, name="portrait"),
    path("sheets/<int:pk>/signature/", for_the_forum.switch_signature, name="switch_signature"),
    path("sheets/<int:pk>/tactics/", bosses.tactics, name="tactics"),
    path("sheets/<int:pk>/phases/new/", bosses.phase, name="new_phase"),
    path("sheets/<int:pk>/phases/<int:phase_id>/", bosses.phase, name="phase"),
    path("sheets/<int:pk>/phases/<int:phase_id>/delete/", bosses.delete_phase, name="delete_phase"),
    path("sheets/<int:pk>/approve/", gm.approve, name="approve"),
    path("sheets/<int:pk>/duplicate/", gm.duplicate, name="duplicate"),
    path("sheets/<int:pk>/training/", gm.training, name="training"),
    path("sheets/<int:pk>/refuse/", leaving.refuse, name="refuse"),
    path("sheets/<int:pk>/retire/", leaving.retire, name="retire"),
    path("sheets/<int:pk>/delete/", leaving.delete, name="delete"),
    path("sheets/<int:pk>/restore/", gm.restore, name="restore"),
    re_path(
        r"^signatures/(?P<token>[0-9a-f]{32})/(?P<shape>wide|narrow)\.png$",
        for_the_forum.signature,
        name="signature",
    ),
    re_path(r"^portraits/(?P<name>[0-9a-f]{32,40})\.webp$", player.picture, name="picture"),
]
