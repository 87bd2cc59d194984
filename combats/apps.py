from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CombatsConfig(AppConfig):
    name = "combats"
    verbose_name = _("Combats")

    def ready(self) -> None:
        from characters.signals import owner_replaced
        from rpgcombat.community.signals import account_closed, samples_wanted

        from .samples import make_samples
        from .services.links import renew
        from .services.members import replace_links_of

        samples_wanted.connect(make_samples)
        account_closed.connect(replace_links_of)
        owner_replaced.connect(renew)
