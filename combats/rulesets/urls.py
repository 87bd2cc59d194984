from django.urls import include, path, re_path

from .parts import SECTIONS
from .views import editor, listing, trial, versions

app_name = "rulesets"

_section = f"(?P<section>{'|'.join(SECTIONS)})"
_one = [
    path("", editor.open_editor, name="editor"),
    re_path(rf"^{_section}/$", editor.part, name="part"),
    re_path(rf"^{_section}/(?P<member>[a-z0-9_]+)/$", editor.part, name="part"),
    path("trial/", trial.trial, name="trial"),
    path("trial/duels/", trial.duels, name="duels"),
    path("trial/keep/", trial.keep, name="keep"),
    path("changes/", versions.changes, name="changes"),
    path("discard/", versions.discard, name="discard"),
    path("versions/", versions.versions, name="versions"),
    path("versions/<int:number>/", versions.version, name="version"),
    path("versions/<int:number>/export/", versions.export, name="export"),
    path("draft/export/", versions.export, name="export"),
    path("retire/", listing.retire, {"retired": True}, name="retire"),
    path("restore/", listing.retire, {"retired": False}, name="restore"),
    path("delete/", listing.delete, name="delete"),
]
urlpatterns = [
    path("rulesets/", listing.list_rulesets, name="list"),
    path("rulesets/<slug:slug>/", include(_one)),
]
