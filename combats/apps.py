from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CombatsConfig(AppConfig):
    name = "combats"
    verbose_name = _("Combats")

    def ready(self) -> None:
        from django.contrib.auth.signals import user_logged_out

        from characters.signals import fixed_owners, owner_replaced
        from rpgcombat.community.signals import account_closed, samples_wanted

        from .notices.browsers import unsubscribe
        from .notices.contacts import forget_member
        from .samples import make_samples
        from .services.forum_names import forget_forum_name
        from .services.links import follow_owner, rivals_keep_their_owners
        from .services.members import replace_links_of

        user_logged_out.connect(unsubscribe)
        account_closed.connect(forget_member)
        samples_wanted.connect(make_samples)
        account_closed.connect(replace_links_of)
        fixed_owners.connect(rivals_keep_their_owners)
        owner_replaced.connect(follow_owner)
        owner_replaced.connect(forget_forum_name)
