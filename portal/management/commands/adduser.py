from argparse import ArgumentParser
from typing import Any

from apps.accounts import actions
from apps.accounts.models import Role
from portal.management.base import PlenumCommand


class Command(PlenumCommand):
    """`plenum adduser`, which adds a user to a workspace, and prints a token."""

    help = "Adds a user to a workspace, creating either if new. The last line printed is an API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--workspace", required=True, metavar="SLUG")
        parser.add_argument("--role", choices=Role.values, help="default: the role they have, else analyst")

    def handle(self, *args: Any, name: str, workspace: str, role: str | None, **options: Any) -> None:
        user = actions.add_member(name, workspace, Role(role) if role else None)
        role = user.memberships.get(workspace__slug=workspace).role
        self.stdout.write(f"{user.username} is in the workspace {workspace} as {role}.")
        if not user.has_usable_password():
            self.stdout.write(
                f"To choose a password, open this path on the site: {actions.password_path(user)}"
            )
        self.stdout.write("API token, shown only now:")
        self.stdout.write(actions.issue_token(user))
