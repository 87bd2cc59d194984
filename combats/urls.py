from django.urls import include, path

from .views import (
    closing,
    combats,
    fighters,
    finding,
    following,
    handover,
    house_rules,
    links,
    player,
    rounds,
)

app_name = "combats"

_dashboard = [
    path("", following.dashboard, name="dashboard"),
    path("now/", following.dashboard_now, name="dashboard_now"),
    path("settings/", combats.settings, name="settings"),
    path("end/", closing.end, name="end"),
    path("continue/", combats.carry_on, name="continue"),
    path("duplicate/", combats.duplicate, name="duplicate"),
    path("open/", rounds.open_round, name="open"),
    path("resolve/", rounds.resolve, name="resolve"),
    path("publish/", rounds.publish, name="publish"),
    path("answer/", rounds.answer, name="answer"),
    path("reorder/", rounds.reorder, name="reorder"),
    path("undo/", rounds.undo, name="undo"),
    path("tools/<slug:name>/", rounds.tool, name="tool"),
    path("add/<slug:source>/", fighters.add, name="add"),
    path("links/", fighters.links, name="links"),
    path("reserve/<int:seat_id>/enter/", fighters.bring_in, name="bring_in"),
    path("reserve/<int:seat_id>/dismiss/", fighters.dismiss, name="dismiss"),
    path("fighters/<int:fighter_id>/", fighters.adjust, name="fighter"),
    path("fighters/<int:fighter_id>/declare/", rounds.declare, name="declare"),
    path("fighters/<int:fighter_id>/declare/stance/", rounds.stance, name="stance"),
    path("fighters/<int:fighter_id>/link/", fighters.replace_link, name="replace_link"),
    path("fighters/<int:fighter_id>/<slug:verb>/", fighters.change, name="change"),
]

urlpatterns = [
    path("", finding.home, name="home"),
    path("combats/", finding.search, name="search"),
    path("settings/rules/", house_rules.edit, name="house_rules"),
    path("members/<int:member_id>/handover/", handover.hand_over, name="hand_over"),
    path("combats/new/", combats.new, name="new"),
    path("combats/<int:pk>/", include(_dashboard)),
    path("player/<slug:token>/", links.player_home, name="player_home"),
    path("links/forget/", links.forget, name="forget"),
    path("sheets/<int:sheet_id>/link/", links.replace, name="replace_player_link"),
    path("play/<slug:token>/", player.play, name="play"),
    path("play/<slug:token>/now/", following.player_now, name="player_now"),
    path("play/<slug:token>/sheet/", player.sheet, name="player_sheet"),
    path("play/<slug:token>/stance/", player.stance, name="player_stance"),
    path("play/<slug:token>/answer/", player.answer, name="player_answer"),
    path("log/<slug:slug>/", following.public_log, name="log"),
    path("log/<slug:slug>/now/", following.log_now, name="log_now"),
    path("", include("combats.forum.reading.dashboard.urls")),
    path("", include("combats.forum.posting.urls")),
    path("", include("combats.records.urls")),
    path("", include("combats.odds.urls")),
]
