from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.db.models import Q
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from . import links
from .access import end_sessions
from .merging import keep_newer_work
from .models import Forum, Member, Role, system_labels
from .names import NameField, fold
from .numbers import NumberField
from .signals import account_closed

ROLE_HELP = _(
    "Players declare for their characters. Game masters also run combats and keep the bestiary. "
    "Staff also edit the catalogue, and manage members and settings."
)


class Plain(forms.BaseForm):
    """Labels without a colon, and one line of advice on a new password."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})
        for name in self.fields.keys() & {"password1", "new_password1"}:
            self.fields[name].help_text = _("At least 8 characters, and not a common password.")
        for name in self.fields.keys() & {"password2", "new_password2"}:
            self.fields[name].help_text = ""


class SignInForm(Plain, auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("This pseudonym and this password do not match an open account."),
    }


class ChangePasswordForm(Plain, auth_forms.PasswordChangeForm):
    pass


class SetPasswordForm(Plain, auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    pass


class ForumNameForm(Plain, forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Member
        fields = ["forum_name"]
        field_classes = {"forum_name": NameField}
        help_texts = {"forum_name": _("Reminders mention you by it. Leave it empty if it is your pseudonym.")}

    def clean_forum_name(self) -> str:
        """A pasted topic's posts are credited by this name, so it must not be someone else's."""
        name = str(self.cleaned_data["forum_name"]).removeprefix("@")
        others = Member.objects.exclude(pk=self.instance.pk)
        if name and others.filter(Q(folded_name=fold(name)) | Q(folded_forum_name=fold(name))).exists():
            raise forms.ValidationError(_("Another member goes by this name."))
        return name


class JoinForm(Plain, auth_forms.BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = Member
        fields = ["username"]
        field_classes = {"username": NameField}
        widgets = {"username": forms.TextInput({"autocomplete": "username"})}
        help_texts = {"username": _("As on the forum. Spaces and accents are welcome.")}

    def __init__(self, data: QueryDict | None, *, role: Role) -> None:
        super().__init__(data)
        self.instance.role = role


def _systems_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=_("Rule systems"),
        choices=lambda: list(system_labels().items()),
        initial=lambda: Forum.current().systems,
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "The site offers only these. Combats and sheets of another system still open. "
            "With “Our own system”, you write your forum's rules here, starting from a template."
        ),
        error_messages={"required": _("Tick at least one rule system.")},
    )


class FirstAccountForm(JoinForm):
    forum_name = NameField(
        label=_("Name of the forum"), max_length=80, required=False, help_text=_("You can change it later.")
    )
    systems = _systems_field()
    samples = forms.BooleanField(
        label=_("Add sample combats to try"),
        required=False,
        initial=True,
        help_text=_("One for each ready-made system. For your own, each template comes with sample sheets."),
    )


class InvitationForm(Plain, forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, help_text=ROLE_HELP)
    note = NameField(
        label=_("Who is it for?"),
        max_length=80,
        required=False,
        help_text=_("Optional: a reminder that only staff see."),
    )


class MemberForm(Plain, forms.ModelForm):  # type: ignore[type-arg]
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, help_text=ROLE_HELP)

    field_order = ["username", "role", "is_active"]

    class Meta:
        model = Member
        fields = ["username", "is_active"]
        field_classes = {"username": NameField}
        help_texts = {
            "is_active": _(
                "Untick to close the account. Its characters and combats are kept, "
                "but its characters' private links are replaced."
            )
        }

    def __init__(self, data: QueryDict | None = None, *, instance: Member, editor: Member) -> None:
        super().__init__(data, instance=instance, initial={"role": instance.role})
        if instance == editor:  # so that the forum always keeps someone on its staff
            self.fields["role"].disabled = True
            self.fields["role"].help_text = _("Only another staff member can change your role.")
            del self.fields["is_active"]
        keep_newer_work(self)

    def save(self, commit: bool = True) -> Member:
        self.instance.role = Role(self.cleaned_data["role"])
        member: Member = super().save(commit)
        # Links are withdrawn, or they would work again if the account or the role were given back.
        if not (member.is_active and member.is_staff):
            links.withdraw_links_by(member)
        if self.initial["is_active"] and not member.is_active:
            links.withdraw_links_to(member)
            end_sessions(member)
            account_closed.send(Member, member=member)
        return member


class ForumForm(Plain, forms.ModelForm):  # type: ignore[type-arg]
    systems = _systems_field()

    class Meta:
        model = Forum
        fields = ["name", "systems", "language", "time_zone", "post_format", "post_limit"]
        field_classes = {"name": NameField, "post_limit": NumberField}

    def __init__(self, data: QueryDict | None = None, *, instance: Forum) -> None:
        super().__init__(data, instance=instance)
        keep_newer_work(self)
