from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class CommunityConfig(AppConfig):
    name = "rpgcombat.community"
    verbose_name = _("Community")

    def ready(self) -> None:
        from .staff_group import grant_permissions

        post_migrate.connect(grant_permissions)
