from django.urls import path

from . import views
from .style import views as style

urlpatterns = [
    path("combats/<int:pk>/post/", views.post, name="post"),
    path("combats/<int:pk>/post/copied/", views.copied, name="post_copied"),
    path("combats/<int:pk>/post/names/", views.forum_names, name="forum_names"),
    path("settings/posts/", style.edit, name="post_style"),
    path("settings/posts/preview/", style.preview, name="post_style_preview"),
]
