from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from django.views.i18n import set_language

from .backups import views as backups
from .community.repeats import repeatable
from .community.views import accounts, errors

urlpatterns = [
    # First, since a sorted or searched list of the admin resolves an address for each of its rows.
    path("admin/login/", accounts.admin_sign_in),
    path("admin/password_change/", RedirectView.as_view(pattern_name="community:account")),
    path("admin/", admin.site.urls),
    path("", include("combats.urls")),
    path("", include("combats.rulesets.urls")),
    path("", include("characters.urls")),
    path("", include("characters.spreadsheets.urls")),
    path("", include("equipment.reference.urls")),
    path("", include("rpgcombat.community.urls")),
    path("settings/backups/", backups.page, name="backups"),
    path("too-large/", errors.too_large),
    path("i18n/setlang/", repeatable(set_language), name="set_language"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
