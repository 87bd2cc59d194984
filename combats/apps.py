from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CombatsConfig(AppConfig):
    name = "combats"
    verbose_name = _("Combats")
