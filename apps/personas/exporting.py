"""A pool as a spreadsheet, which imports again as the same personas."""

from collections.abc import Sequence

from apps.personas.persona import OWN_COLUMNS, Member
from apps.personas.provenance import Provenance
from apps.tables.cells import Rows, defused, restored


def persona_rows(members: Sequence[Member]) -> Rows:
    traits = list(dict.fromkeys(trait for member in members for trait in member.attributes))
    yield [*OWN_COLUMNS, *traits]
    for member in members:
        weight = int(member.weight) if member.weight == int(member.weight) else member.weight
        yield [member.name, member.description, weight, *(member.attributes.get(trait) for trait in traits)]


def sheet_rows(members: Sequence[Member]) -> Rows:
    """A workbook's cells need no guard against formulas, so only text that looks guarded gets one."""
    for row in persona_rows(members):
        yield [defused(cell) if isinstance(cell, str) and restored(cell) != cell else cell for cell in row]


def source_rows(provenance: Provenance) -> Rows:
    yield ["trait", "table", "geography", "year", "counted", "value", "share"]
    for each in provenance.margins:
        for value, share in each.shares.items() or [(None, None)]:
            yield [each.trait, each.table, each.geography, each.year, each.universe, value, share]


def about_rows(credit: str) -> Rows:
    yield ["source"]
    yield [credit or "Not stated."]
