from django.urls import path

from . import views

app_name = "spreadsheets"
urlpatterns = [
    path("spreadsheets/", views.index, name="index"),
    path("spreadsheets/<slug:key>/", views.upload, name="upload"),
    path("spreadsheets/<slug:key>/<uuid:token>/", views.preview, name="preview"),
    path("spreadsheets/<slug:key>/<uuid:token>/report.csv", views.whole_report, name="report"),
    path("spreadsheets/<slug:key>/export.<slug:extension>", views.download, {"blank": False}, name="export"),
    path(
        "spreadsheets/<slug:key>/template.<slug:extension>", views.download, {"blank": True}, name="template"
    ),
]
