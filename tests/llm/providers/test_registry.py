"""A provider is one class and one row."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.forms import modelform_factory

from apps.llm.admin import ProfileForm
from apps.llm.caching import shortest_cached
from apps.llm.catalogue import choose_model, destination
from apps.llm.credentials import key_for
from apps.llm.interface import Prompt, Reply, Request
from apps.llm.models import ModelProfile
from apps.llm.providers import open_provider
from apps.llm.providers.hosted import HostedProvider
from apps.llm.registry import PROVIDERS, ProviderInfo


class EchoProvider(HostedProvider):
    public_name = "Echo"
    public_address = "http://127.0.0.1:9"
    connection_error = ConnectionError

    async def send(self, request):
        return Reply(f"{self.spec.model} heard {request.prompt.task} with {self.key}")


@pytest.fixture
def echo_profile(office, monkeypatch):
    row = ProviderInfo(
        label="Echo",
        implementation=f"{__name__}:EchoProvider",
        company="Echo Ltd",
        key_variable="ECHO_API_KEY",
        shortest_cached_tokens=100,
    )
    monkeypatch.setitem(PROVIDERS, "echo", row)
    profile = ModelProfile(name="Echo", slug="echo-one", provider="echo", model="one")
    profile.full_clean()
    profile.save()
    return profile


def test_a_new_row_can_be_chosen_and_called(echo_profile, office, monkeypatch):
    with pytest.raises(ValidationError, match="Set ECHO_API_KEY,"):
        choose_model(office.workspace, "echo:one")
    monkeypatch.setenv("ECHO_API_KEY", "a-key")
    spec = choose_model(office.workspace, "echo:one")
    assert destination(spec) == "Echo Ltd, over the internet"
    assert (spec.price, shortest_cached(spec)) == (None, 400)

    provider = open_provider(spec, key=key_for(spec), home=Path())
    reply = asyncio.run(provider.complete(Request(Prompt("", "", "hello"), {}, 10, 0)))
    assert reply.text == "one heard hello with a-key"


def test_a_new_row_is_offered_in_the_admin_and_needs_no_migration(echo_profile):
    form = modelform_factory(ModelProfile, ProfileForm, fields=["provider"])()
    assert ("echo", "Echo") in list(form.fields["provider"].choices)
    call_command("makemigrations", "llm", check=True, dry_run=True)


def test_no_sdk_is_loaded_until_its_provider_is_opened():
    code = "import sys, apps.llm.providers; print({'anthropic', 'openai', 'google.genai'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
