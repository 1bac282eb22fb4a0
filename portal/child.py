"""Entry point of a supervised process: `LIFELINE web ADDRESS PORT` or `LIFELINE cluster QUEUE`."""

import os
import signal
import sys
import threading


def die_with_supervisor(lifeline: int) -> None:
    """Otherwise a killed supervisor leaves orphans that hold the port and take tasks."""

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    def start_watching() -> None:
        threading.Thread(target=watch, daemon=True).start()

    start_watching()
    os.register_at_fork(after_in_child=start_watching)


def main(lifeline: str, role: str, argument: str, port: str = "") -> None:
    die_with_supervisor(int(lifeline))
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings.web" if role == "web" else "portal.settings"
    if role == "web":
        from daphne.cli import CommandLineInterface

        options = ["--verbosity", "0", "--bind", argument, "--port", port]
        CommandLineInterface().run([*options, "portal.asgi:application"])
    else:
        from django.core.management import execute_from_command_line

        os.environ["Q_CLUSTER_NAME"] = argument  # `qcluster --name` is silently ignored
        execute_from_command_line(["plenum", "qcluster", "--skip-checks"])


if __name__ == "__main__":
    main(*sys.argv[1:])
