"""The `plenum` command: Django's management commands, plus the reader and the test runner."""

import io
import os
import sys
from pathlib import Path

USAGE = """\
usage: plenum COMMAND [options]

  serve             Start the site and its workers
  web               Start the site alone, on one host of many
  worker            Start workers alone
  deliberate        Run a procedure on a file, with no server
  read              Print how a file is read, as JSON
  compare           Print how a bill would change current law, as JSON
  read_amendments   Print where filed amendments fall in a bill, as JSON
  import_pool       Make a pool from a list of personas, census tables or weighted records
  export_pool       Print a pool as CSV
  import_chamber    Make a chamber or a committee from a roster and its roll calls
  add_evidence      Add documents to a collection in the library
  check_model       Run the fitness check on a model
  import_benchmark  Store a survey or recorded votes to test models against
  backtest          Score a model against a benchmark
  adduser           Add a user to a workspace and print an API token
  backup            Write the whole site to one file, even while it serves
  restore           Bring a backup back into an empty data folder
  doctor            Say what this machine lacks, and how to get it
  record_example    Remake the finished example that ships with Plenum
  test              Run the tests; --all adds the slow, and those that need a browser, servers or a download

`plenum COMMAND --help` explains one. `plenum help` also lists Django's own commands."""


def main() -> None:
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # results are JSON, whatever the locale
    if arguments in ([], ["--help"], ["-h"]):
        print(USAGE)
    elif arguments[0] == "test":
        run_tests(arguments[1:])
    elif arguments[0] == "read":
        from portal.read import print_reading

        print_reading(arguments[1:])
    elif arguments[0] == "compare":
        from portal.compare import print_comparison

        print_comparison(arguments[1:])
    elif arguments[0] == "read_amendments":
        from portal.read_amendments import print_placements

        print_placements(arguments[1:])
    else:
        from django.core.exceptions import ImproperlyConfigured
        from django.core.management import execute_from_command_line

        if arguments[0] in ("serve", "web", "worker"):
            # Unbuffered: a fork flushes it first, and would fail for as long as the log's disk is full.
            raw = io.FileIO(sys.stderr.fileno(), "w", closefd=False)
            sys.stderr = io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)
        os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
        try:
            import portal.settings  # noqa: F401  Django would hide why the settings failed.
        except ImproperlyConfigured as error:
            sys.exit(str(error))
        execute_from_command_line(["plenum", *arguments])


def run_tests(arguments: list[str]) -> None:
    root = Path(__file__).resolve().parent.parent
    if not (root / "tests").is_dir():
        sys.exit("The tests come with a checkout of the source, not with the installed package.")
    # The full tests go one at a time, as they start servers and models of their own.
    quick = ["-m", "not full and not slow", "-n", "auto", "--maxprocesses", "4"]
    selection = [] if "--all" in arguments else quick
    rest = [argument for argument in arguments if argument != "--all"]
    os.chdir(root)
    for name in ("DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE"):  # tests start Python hundreds of times
        os.environ.pop(name, None)
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *selection, *rest])
