"""The base class of Plenum's commands."""

import sys
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import InterfaceError, OperationalError

from apps.accounts.outages import FULL, outage_behind
from portal.prepare import prepare


class PlenumCommand(BaseCommand):
    """A command that prepares the data folder, and ends on bad input with one message and no traceback."""

    prepares = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback",
        "--no-color", "--force-color",
    }  # fmt: skip

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.prepares:
                prepare()
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except PermissionDenied as error:
            raise CommandError(str(error)) from error
        except (OperationalError, InterfaceError) as error:
            problem = FULL if outage_behind(error) == FULL else f"The database cannot be used: {error}"
            raise CommandError(f"{' '.join(problem.split()).rstrip('.')}.") from error
        except OSError as error:
            raise CommandError(f"{error.filename or 'A file'} cannot be used: {error.strerror}.") from error
        except KeyboardInterrupt:
            sys.exit(130)
