from django import forms
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.accounts import actions
from apps.accounts.models import User
from apps.accounts.setup import opens_setup, setup_path


class FirstAdminForm(UserCreationForm[User]):
    workspace = forms.CharField(
        label="Name of your office or team",
        max_length=100,
        help_text="This becomes your first workspace. Bills and runs belong to a workspace.",
    )

    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and @ . + - _ only."}


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not opens_setup(token):
        return render(request, "accounts/setup_spent.html", status=404)
    form = FirstAdminForm(request.POST or None)
    form.fields["password1"].help_text = "At least 10 characters, and not a common password."
    if form.is_valid():
        user = form.save(commit=False)
        try:
            workspace = actions.create_first_admin(user, form.cleaned_data["workspace"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            login(request, user)
            return redirect(workspace)
    return render(request, "accounts/setup.html", {"form": form})


class SignIn(LoginView):
    template_name = "accounts/login.html"

    def has_no_admin(self) -> bool:
        return setup_path() is not None
