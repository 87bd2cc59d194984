from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CombatsConfig(AppConfig):
    name = "combats"
    verbose_name = _("Combats")

    def ready(self) -> None:
        from rpgcombat.community.signals import samples_wanted

        from .samples import make_samples

        samples_wanted.connect(make_samples)
