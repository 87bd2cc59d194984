from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EquipmentConfig(AppConfig):
    name = "equipment"
    verbose_name = _("Equipment")

    def ready(self) -> None:
        from .installing import after_migrating
        from .registry import install_catalogues

        after_migrating(self, install_catalogues)
