"""What a measurement is true of: one model at one address, and one wording of the prompts."""

import functools
import hashlib
import json
from pathlib import Path

from apps import procedures
from apps.accuracy.fitness import cases, statutes
from apps.llm.interface import ModelSpec
from apps.llm.local.grammar import grammar
from apps.llm.replies import schema_of
from apps.procedures.shared.rating.direct import Opinion


def subject_of(spec: ModelSpec) -> str:
    way = ["in two steps"] if spec.two_step else []
    return _digest([spec.name, spec.base_url.rstrip("/"), spec.temperature, *way])


@functools.cache
def current_prompts() -> str:
    files = [*sorted(Path(procedures.__file__).parent.glob("**/prompts/*.txt")), cases.FILE, statutes.FILE]
    return _digest([grammar(schema_of(Opinion)), *(each.read_text(encoding="utf-8") for each in files)])[:12]


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
