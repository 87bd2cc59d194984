from django.urls import path

from . import balance_views, views

urlpatterns = [
    path("play/<slug:token>/odds/", views.player_odds, name="player_odds"),
    path("combats/<int:pk>/fighters/<int:fighter_id>/declare/odds/", views.gm_odds, name="odds"),
    path("combats/<int:pk>/fighters/<int:fighter_id>/declare/<int:extra>/odds/", views.gm_odds, name="odds"),
    path("combats/<int:pk>/simulation/", views.simulation, name="simulation"),
    path("combats/<int:pk>/simulation/run/", views.run_simulation, name="run_simulation"),
    path("combats/<int:pk>/balance/", balance_views.balance, name="balance"),
    path("combats/<int:pk>/balance/search/", balance_views.search, name="search_balance"),
    path("combats/<int:pk>/balance/apply/", balance_views.apply, name="apply_balance"),
    path("combats/<int:pk>/balance/back/", balance_views.put_back, name="put_back_balance"),
    path("combats/<int:pk>/scenario/", views.scenario, name="scenario"),
]
