from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("combats.urls")),
    path("", include("characters.urls")),
    path("", include("rpgcombat.community.urls")),
    path("admin/", admin.site.urls),
    path("i18n/", include("django.conf.urls.i18n")),
]
