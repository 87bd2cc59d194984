from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class CommunityConfig(AppConfig):
    name = "rpgcombat.community"
    verbose_name = _("Community")

    def ready(self) -> None:
        from .lookups import guard_lookups
        from .sorting import teach_sqlite
        from .staff_group import grant_permissions

        guard_lookups()
        connection_created.connect(teach_sqlite)
        post_migrate.connect(grant_permissions)
