"""Changes made outside the admin give their from and to as well."""

from apps.accounts.models import Role
from apps.bills.actions import set_access
from apps.runs.actions import adjust_run, cap_run
from tests.accounts.visiting import log

TEXT = b"SEC. 1. FEES.\n(a) The fee for a permit shall be $5 a year.\n"


def test_who_is_named_on_a_bill_is_found_by_their_name(office, as_root):
    bill, grace = office.bill(TEXT), office.member(Role.VIEWER, "grace")
    for named in ([grace], []):
        set_access(office.analyst, bill, private=True, members=named)
    it = f"bill {str(bill.pk)[:8]}"
    assert log(as_root, "grace")[:2] == [f"analyst took grace off {it}.", f"analyst named grace on {it}."]
    assert log(as_root, "private") == [f"analyst set access to {it}: private from no to yes"]


def test_a_runs_caps_and_settings_give_from_and_to(office, standin, as_root):
    run = office.start(office.bill(TEXT), settings={"max_calls": 50, "lambda": 0.5})
    cap_run(office.analyst, run, {"max_calls": 80})
    adjust_run(office.analyst, run, {"lambda": 1})
    it = f"run {str(run.pk)[:8]}"
    assert log(as_root)[:2] == [
        f"analyst adjusted {it}: lambda from 0.5 to 1",
        f"analyst set the caps of {it}: max calls from 50 to 80",
    ]
