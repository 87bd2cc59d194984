from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CharactersConfig(AppConfig):
    name = "characters"
    verbose_name = _("Characters")

    def ready(self) -> None:
        from equipment.installing import after_migrating

        from .services.samples import install_bestiary

        after_migrating(self, install_bestiary)
