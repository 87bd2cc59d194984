from django.urls import path

from .views import installing, readers, webhooks

urlpatterns = [
    path("settings/discord/", webhooks.of_forum, name="discord"),
    path("combats/<int:pk>/discord/", webhooks.of_combat, name="combat_discord"),
    path("notices/", readers.notices, name="notices"),
    path("notices/subscribe/", readers.subscribe, name="subscribe"),
    path("notices/unsubscribe/", readers.unsubscribe, name="unsubscribe"),
    path("notices/for/<slug:token>/", readers.notices, name="notices"),
    path("notices/for/<slug:token>/subscribe/", readers.subscribe, name="subscribe"),
    path("notices/for/<slug:token>/site.webmanifest", installing.manifest, name="manifest"),
    path("site.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service_worker"),
]
