from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class Member(AbstractUser):
    username = models.CharField(_("pseudonym"), max_length=60, unique=True)
    is_gm = models.BooleanField(_("game master"), default=False)

    @property
    def may_run_combats(self) -> bool:
        return self.is_gm or self.is_staff


class Forum(models.Model):
    name = models.CharField(_("name"), max_length=80, default="rpgcombat")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Forum":
        return cls.objects.first() or cls()
