import pytest
from django.test import Client

from apps.accounts.models import Role, User
from tests.accounts.visiting import PASSWORD


@pytest.fixture
def ada(office):
    user = office.member(Role.OWNER, "ada")
    user.set_password(PASSWORD)
    user.email = "ada@example.org"
    user.save()
    return user


@pytest.fixture
def root(office):
    """The only site admin."""
    return User.objects.create_superuser("root", password=PASSWORD)


@pytest.fixture
def as_root(root):
    client = Client()
    client.force_login(root)
    return client
