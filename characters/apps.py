from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CharactersConfig(AppConfig):
    name = "characters"
    verbose_name = _("Characters")

    def ready(self) -> None:
        from equipment.installing import after_migrating
        from rpgcombat.community.signals import account_closed

        from .services import signatures
        from .services.samples import install_bestiary
        from .signals import owner_replaced

        after_migrating(self, install_bestiary)
        account_closed.connect(signatures.stop_all_of)
        owner_replaced.connect(signatures.stop)
