from django.urls import path

from . import views

app_name = "reference"
urlpatterns = [
    path("catalogue/", views.catalogue, name="catalogue"),
    path("catalogue/<slug:key>/", views.system_catalogue, name="system_catalogue"),
    path("rules/", views.rules, name="rules"),
    path("rules/<slug:key>/", views.system_rules, name="system_rules"),
    path("rules/<slug:key>/v<int:number>/", views.system_rules, name="version_rules"),
]
