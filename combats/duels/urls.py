from django.urls import path

from .views import challenges, players, referees, training

urlpatterns = [
    path("challenges/new/", challenges.new, name="new_challenge"),
    path("challenges/<slug:token>/", challenges.show, name="challenge"),
    path("challenges/<slug:token>/now/", challenges.watch, name="challenge_now"),
    path("training/", training.new, name="new_training"),
    path("play/<slug:token>/again/", training.again, name="train_again"),
    path("play/<slug:token>/forfeit/", players.forfeit, name="forfeit"),
    path("play/<slug:token>/call/", players.call, name="call_gm"),
    path("play/<slug:token>/post/", players.post, name="player_post"),
    path("duels/<int:combat_id>/", referees.referee, name="referee"),
]
