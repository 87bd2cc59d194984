from django.urls import path

from . import views

urlpatterns = [
    path("combats/<int:pk>/post/", views.post, name="post"),
    path("combats/<int:pk>/post/copied/", views.copied, name="post_copied"),
]
