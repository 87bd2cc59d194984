from django.contrib.auth.views import LogoutView
from django.urls import path, re_path

from .look import files
from .look import views as look
from .repeats import repeatable
from .views import accounts, one_time, staff, styled

app_name = "community"
urlpatterns = [
    path("sign-in/", repeatable(accounts.sign_in), name="sign_in"),
    path("sign-out/", repeatable(LogoutView.as_view()), name="sign_out"),
    path("account/", accounts.account, name="account"),
    path("link/<str:token>/", one_time.open_link, name="link"),
    path("narration/preview/", styled.preview, name="styled_preview"),
    path("members/", staff.members, name="members"),
    path("members/<int:pk>/", staff.edit_member, name="member"),
    path("members/<int:pk>/password-link/", staff.password_link, name="password_link"),
    path("invitations/<int:pk>/revoke/", staff.revoke, name="revoke"),
    path("settings/", staff.edit_forum, name="settings"),
    path("settings/look/", look.edit, name="look"),
    path("settings/look/colours/", look.colours, name="look_colours"),
    path("look/scheme/", repeatable(look.choose_scheme), name="scheme"),
    path("look/style.css", look.stylesheet, name="look_stylesheet"),
    re_path(rf"^look/(?P<name>{files.PATTERN})\.webp$", look.picture, name="look_picture"),
]
