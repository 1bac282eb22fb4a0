"""JSON that reads back as it was written, on SQLite and PostgreSQL alike."""

import json
from typing import Any

from django.db import models
from django.db.models.fields.json import KeyTransform


class OrderedJSON(models.JSONField[Any, Any]):
    """A JSON field kept as text, since jsonb would reorder keys, whose order reaches prompts and pages."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value, allow_nan=False)

    def get_transform(self, name: str) -> Any:
        return lambda *arguments: _Key(name, *arguments)


class _Key(KeyTransform):
    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        column, values, keys = self.preprocess_lhs(compiler, connection)
        return f"({column}::json #> %s)::text", (*values, keys)
