"""Everything about a run or a package, as JSON."""

import json

from apps.exports.making import ExportInputs
from apps.runs.models import Run
from apps.runs.results import SIMULATED, cautions, result_json


def make(inputs: ExportInputs) -> bytes:
    bundle = inputs.bundle
    if isinstance(bundle.subject, Run):
        everything = result_json(bundle.subject)
    else:
        tested = bundle.score.current
        everything = {
            "doubts": bundle.print.open_doubts,
            "name": bundle.subject.name,
            "notices": [SIMULATED, *cautions(bundle.print.bill, bundle.card)],
            "accuracy": bundle.card.as_json(),
            "amendments": [
                {"number": entry.number, **entry.amendment.model_dump(mode="json")}
                for entry in (*bundle.entries, *bundle.left_out)
            ],
            "package": tested.confirmation.model_dump(mode="json") if tested else None,
            "runs": [result_json(run) for run in bundle.runs],
        }
    return json.dumps(everything, ensure_ascii=False).encode()
