"""Starts one job of each kind, and works none of them."""

from apps.accounts.models import Role
from apps.desk.actions import bring_to_desk
from apps.desk.retesting import RetestPlan, start_retest
from apps.journal.actions import NO_CAPS
from apps.letters.jobs import start_reading
from apps.markup.actions import file_our_own
from apps.markup.testing import MarkupTestPlan, still_to_be_decided
from apps.personas.models import Pool
from apps.pool_building.auditions import start_audition
from apps.pool_building.models import Casting
from apps.pool_building.stakeholders import start_casting
from apps.runs.plan import RunRequest, choose, plan_run
from apps.runs.room_preview import RoomPlan, start_preview
from apps.trace.follow_ups import ask_afterwards
from tests.accuracy import measuring
from tests.letters import writing


def one_of_each(office):
    analyst, curator, workspace = office.analyst, office.member(Role.CURATOR), office.workspace
    bill = office.bill()
    run = office.run(bill)
    spec, general = run.job.specs["cheap"], Pool.objects.get(slug="general")
    bring_to_desk(analyst, run)
    item = bill.items.first()
    file_our_own(analyst, item)
    writing.letter(office, bill, "It is a bad bill.")
    pool = general.copy_to(workspace)
    casting = Casting(pool=pool, text="Buses are free.", title="A law", wanted=2)
    unstarted = plan_run(bill, choose(workspace, RunRequest(model="openai:test")))
    return [
        office.start(bill),
        start_preview(analyst, RoomPlan(unstarted)),
        start_retest(analyst, RetestPlan(item, general, spec, 2, NO_CAPS)),
        start_retest(analyst, MarkupTestPlan(still_to_be_decided(bill), general, spec, 2, NO_CAPS)),
        start_reading(analyst, writing.plan(office, bill)),
        ask_afterwards(analyst, run.job.calls.exclude(speaker="").first(), "Why?"),
        start_audition(curator, workspace, pool.personas.first(), "Buses are free.", spec),
        start_casting(curator, workspace, casting, spec),
        measuring.start(measuring.survey()),
    ]
