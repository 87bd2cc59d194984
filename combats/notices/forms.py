"""What members and players give in order to be told."""

import re

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.core.exceptions import ValidationError
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.forms import Plain

from . import hosts, webhooks


class WebhookForm(Plain, forms.Form):
    address = forms.CharField(
        label=_("Address of the webhook"),
        help_text=_("In Discord, open the channel's settings, then Integrations and Webhooks. Copy the URL."),
        max_length=hosts.LONGEST_ADDRESS,
        # What was refused may still be a secret, so it is not written back into the page.
        widget=forms.PasswordInput(attrs={"type": "text", "autocomplete": "off", "spellcheck": "false"}),
    )

    def clean_address(self) -> str:
        if address := webhooks.read_address(self.cleaned_data["address"]):
            return address
        raise ValidationError(
            _("This is not a Discord webhook's address, which begins with https://discord.com/api/webhooks/.")
        )


class DiscordIdForm(Plain, forms.Form):
    discord_id = forms.CharField(
        label=_("Your Discord id"),
        help_text=_(
            "In Discord's settings, turn on Developer Mode, under Advanced. Then open your profile and copy "
            "your user id. Leave this empty not to be mentioned."
        ),
        required=False,
        max_length=100,
        widget=forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off"}),
    )

    def clean_discord_id(self) -> str:
        typed = "".join(self.cleaned_data["discord_id"].split())
        found = re.fullmatch(r"(?:<@!?)?([1-9][0-9]{16,19})>?", typed)
        if typed and not (found and int(found[1]) < 2**63):  # one bad id makes Discord refuse a whole message
            raise ValidationError(_("A Discord id is a number of 17 to 19 digits. It is not your pseudonym."))
        return found[1] if found else ""


class SubscriptionForm(forms.Form):
    """What a browser's push service gave it. The names are those of the Push API."""

    endpoint = forms.CharField()
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=30)

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if not hosts.is_push_service(endpoint):
            raise ValidationError(_("This site may not call this browser's notification service."), "host")
        return endpoint

    def clean_p256dh(self) -> str:
        point = self._decoded("p256dh", 65)
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            raise ValidationError(self.unusable) from None
        return urlsafe_base64_encode(point)

    def clean_auth(self) -> str:
        return urlsafe_base64_encode(self._decoded("auth", 16))

    def _decoded(self, name: str, length: int) -> bytes:
        try:
            key = urlsafe_base64_decode(self.cleaned_data[name])
        except ValueError:
            key = b""
        if len(key) != length:
            raise ValidationError(self.unusable)
        return key

    unusable = _("The browser sent a subscription that cannot be used.")

    @property
    def refusal(self) -> str:
        return str(self.errors["endpoint"][0] if self.has_error("endpoint", "host") else self.unusable)
