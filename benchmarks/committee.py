"""A committee, from its first call to its last: `.venv/bin/python -m benchmarks.committee BILL.pdf`."""

import sys
from pathlib import Path
from statistics import median

from apps.runs.plan import RunRequest
from benchmarks.loopback import loopback
from benchmarks.runs import plan_on, started, worked_apart
from portal.prepare import prepare

LATENCY, REPEATS, MOST_SECONDS = 0.2, 5, 5


def main(bill: Path) -> bool:
    prepare()
    tallies, finished = [], True
    with loopback(LATENCY) as server:
        for seed in range(REPEATS):
            order = RunRequest(procedure="chicago-committee", model="claude-haiku", seed=seed)
            worked_apart(run := started(plan_on(bill.name, bill.read_bytes(), order)))
            tallies.append(server.tally())
            finished &= run.job.status == "finished" and not run.job.failed
    seconds, calls = median(each.seconds for each in tallies), median(each.calls for each in tallies)
    print(f"{calls} calls in {seconds:.1f} s (at most {max(each.seconds for each in tallies):.1f} s)")
    print(
        f"  That is {seconds / LATENCY:.0f} latencies, and {seconds / (calls * LATENCY):.2f} of one at a time"
    )
    return finished and seconds < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) else "A target was missed.")
