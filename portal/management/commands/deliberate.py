import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.files import File
from django.core.management.base import CommandError

from apps.accounts.actions import command_line_actor
from apps.accounts.models import User, Workspace
from apps.accounts.rest.shapes import valid
from apps.amendments.wording import WORDING_STYLES
from apps.bills.actions import correct_identity, upload_bill
from apps.bills.files import digest_of
from apps.bills.forms import IdentityForm
from apps.bills.tasks import await_reading
from apps.desk.actions import set_style
from apps.exports.actions import hand_out, order_export, wait_until_made
from apps.exports.kinds import ExportKind
from apps.exports.models import PaperSize
from apps.exports.tasks import make_export
from apps.journal import leases
from apps.journal.actions import resume_job
from apps.journal.models import Status
from apps.law.actions import add_laws, remove_law
from apps.law.models import Law
from apps.law.tasks import await_law
from apps.runs.actions import cap_run, start_run
from apps.runs.continuing import continue_run
from apps.runs.models import Run
from apps.runs.plan import RunPlan, RunRequest, choose, plan_run
from apps.runs.results import result_json
from portal.management.base import PlenumCommand
from portal.management.files import check_readable, check_writable
from portal.management.pages import showing_pages
from portal.management.progress import outlook, work_run
from portal.management.vectors import embed_here

PROCEDURE = (
    "consensus, committee, debate, plenary or a preset; default: consensus, or compact on a trial model"
)


class Command(PlenumCommand):
    """`plenum deliberate`, which reads a bill and runs a procedure on it, in this process."""

    help = "Runs one procedure on a file to its end, with no server. Exits 0 only if the run finished."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, nargs="?", help="a bill, as a PDF, Word, ODT, XML, HTML or text")
        add("--procedure", default="", metavar="P", help=PROCEDURE)
        add(
            "--pool", default="", metavar="SLUG", help="who deliberates; default: those whom the bill affects"
        )
        add("--model", default="", metavar="PROVIDER:ID", help="default: a provider with a key, else local")
        add("--strong-model", default="", metavar="PROVIDER:ID", help="for drafting; default: --model")
        add("--set", action="append", default=[], metavar="KEY=VALUE", help="change one of the settings")
        add("--seed", type=int, metavar="N", help="the same seed draws the same personas")
        add("--place", default="", help="where it would be law, such as Florida; default: read from the bill")
        add("--law", type=Path, action="append", default=[], metavar="FILE", help="a law that it amends")
        add("--confidential", action="store_true", help="use only approved models, and never the web")
        add("--question", action="store_true", help="the file holds an open question, not a text to amend")
        add("--language", default="", metavar="CODE", help="such as fr, for a bilingual print")
        add("--workspace", default="command-line", metavar="SLUG", help="where the run is kept")
        add("--resume", metavar="RUN", help="go on with a paused run; --set can change its caps")
        add("--as-fork", action="store_true", help="with --resume: as a new run that reuses its answers")
        add("--json", type=Path, metavar="OUT", help="write the result here, not to standard output")
        add("--report", type=Path, metavar="OUT.pdf", help="write the memo and its amendments here")
        add("--paper", default="", choices=PaperSize.values, help="default: the chamber's")
        add("--chamber", choices=list(WORDING_STYLES), help="whose wording; default: guessed from the bill")

    def handle(self, *args: Any, **options: Any) -> None:
        check_files(options)
        actor, workspace = command_line_actor(options["workspace"])
        if options["resume"]:
            run = resumed(actor, options)
        else:
            plan = planned(actor, workspace, options)
            self.stderr.write(
                f"Up to {plan.forecast.calls[1]:,} calls. {outlook(plan.forecast, plan.caps)}", str
            )
            evidence = [document.id for document in plan.choices.holdings.papers]
            embed_here(evidence, lambda line: self.stderr.write(line, str))
            run = start_run(actor, plan, queue=False)
        work_run(run)
        while run.job.offered:  # a command never waits for input
            resume_job(actor, run.job, queue=False)
            run.job.refresh_from_db()
            work_run(run)

        result = json.dumps(result_json(run), ensure_ascii=False, indent=1)
        if options["json"]:
            options["json"].write_text(result + "\n", encoding="utf-8")
        else:
            self.stdout.write(result)
        if run.job.status != Status.FINISHED:
            raise CommandError(f"The run is {run.job.status}. {run.job.reason}{how_to_go_on(run)}")
        if options["report"]:
            export = order_export(actor, run, ExportKind.MEMO, options["paper"], queue=False)
            make_export(str(export.pk))
            with hand_out(actor, wait_until_made(export)).file.open() as report:
                options["report"].write_bytes(report.read())


def check_files(options: dict[str, Any]) -> None:
    if bool(options["file"]) == bool(options["resume"]):
        raise CommandError("Name a file to deliberate on, or a run to --resume.")
    outputs = [path for path in (options["json"], options["report"]) if path]
    for path in outputs:
        check_writable(path)
    paths = [path.resolve() for path in (options["file"], *set(options["law"]), *outputs) if path]
    if len(set(paths)) < len(paths):
        raise CommandError("The files to read, --json and --report must be different files.")


def how_to_go_on(run: Run) -> str:
    advice = f" Go on with: plenum deliberate --resume {run.pk}" if run.job.can_resume else ""
    if run.job.can_continue_as_fork:
        advice += f" To go on as a new run: plenum deliberate --resume {run.pk} --as-fork"
    if run.job.capped:
        advice += " --set max_cost=DOLLARS, or max_calls=N"
    return advice


def planned(actor: User, workspace: Workspace, options: dict[str, Any]) -> RunPlan:
    path: Path = options["file"]
    check_readable(path)
    order = RunRequest(
        procedure=options["procedure"],
        pool=options["pool"],
        model=options["model"],
        strong_model=options["strong_model"],
        settings=settings_of(options),
        seed=options["seed"],
    )
    # Checked before the file is read, which may take a while.
    choices = choose(workspace, order, any_local=True)
    for law in options["law"]:
        shelve(actor, workspace, law)
    with path.open("rb") as content:
        given = {name: options[name] for name in ("question", "language", "confidential")}
        bill, _ = upload_bill(actor, workspace, File(content, path.name), queue=False, **given)
    with showing_pages() as progress:
        await_reading(str(bill.latest_print().pk), progress)
    bill.refresh_from_db()  # the reader has found its title
    if options["place"]:
        form = valid(IdentityForm({"place": options["place"], "number": bill.number}))
        correct_identity(actor, bill, **form.cleaned_data)
    if options["chamber"]:
        set_style(actor, bill, options["chamber"])
    return plan_run(bill, choices)


def shelve(actor: User, workspace: Workspace, path: Path) -> None:
    """The law stays in the workspace, as one that is added on the site does."""
    check_readable(path)
    with path.open("rb") as content:
        file = File(content, path.name)
        add_laws(actor, workspace, [file], queue=False)
        law = workspace.laws.filter(sha256=digest_of(file), name="").latest("created")
    await_law(law)
    if law.status == Law.Status.FAILED:
        remove_law(actor, law)
        raise CommandError(f"{path.name}: {law.error}")


def settings_of(options: dict[str, Any]) -> dict[str, str]:
    if bad := [pair for pair in options["set"] if "=" not in pair]:
        raise CommandError(f"--set takes KEY=VALUE, not {bad[0]!r}.")
    return dict(pair.split("=", 1) for pair in options["set"])


def resumed(actor: User, options: dict[str, Any]) -> Run:
    run_id = options["resume"]
    try:
        run = Run.objects.select_related("job").get(pk=UUID(run_id), job__started_by=actor)
    except (Run.DoesNotExist, ValueError):
        raise CommandError(f"No run {run_id} was started from the command line here.") from None
    if options["set"]:
        cap_run(actor, run, settings_of(options))
    if options["as_fork"]:
        return continue_run(actor, Run.objects.get(pk=run.pk), queue=False)
    if run.job.can_resume:
        resume_job(actor, run.job, queue=False)
    leases.await_expiry(run.job)
    return run
