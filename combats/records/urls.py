from django.urls import path

from . import feed, views

urlpatterns = [
    path("log/<slug:slug>/card.png", views.status_card, name="card"),
    path("log/<slug:slug>/card-<int:number>.png", views.status_card, name="round_card"),
    path("log/<slug:slug>/image/", views.image, name="image"),
    path("log/<slug:slug>/summary/", views.final_summary, name="summary"),
    path("log/<slug:slug>/dice/", views.dice, name="dice"),
    path("log/<slug:slug>/export.json", views.download, name="export"),
    path("log/<slug:slug>/feed.atom", feed.atom, name="feed"),
]
