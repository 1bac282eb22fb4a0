from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm

from apps.accounts.models import ApiToken, Invitation, User

USERNAME_HELP = "Letters, digits and @ . + - _ only."


class NewUserForm(UserCreationForm[User]):
    """The base of the forms that make an account, with the password rules in one line."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 10 characters, and not a common password."


class FirstAdminForm(NewUserForm):
    """The first site admin's account, and the name of their first workspace."""

    workspace = forms.CharField(
        label="Name of your office or team",
        max_length=100,
        help_text="This becomes your first workspace. Bills and runs belong to a workspace.",
    )

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": USERNAME_HELP}


class NewcomerForm(NewUserForm):
    """The account of someone who accepts an invitation and has none yet."""

    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": "E-mail address (optional)"}
        help_texts = {"username": USERNAME_HELP, "email": "For resetting your password."}


class InvitationForm(forms.ModelForm[Invitation]):
    """Whom an owner invites to a workspace, and in what role."""

    class Meta:
        model = Invitation
        fields = ["guest", "role"]
        widgets = {"role": forms.RadioSelect}


class TokenForm(forms.ModelForm[ApiToken]):
    """The name by which a user will know a new API token."""

    class Meta:
        model = ApiToken
        fields = ["name"]
