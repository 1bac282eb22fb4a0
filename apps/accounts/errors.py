"""Actions refuse with Django's ValidationError. These show the refusal in a form or in the API."""

import json
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation, ValidationError
from django.forms import BaseForm
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler


def show_in_form(form: BaseForm, error: ValidationError) -> None:
    problems = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
    for field, messages in problems.items():
        form.add_error(field if field in form.fields else None, ValidationError(messages))


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every API error has a `detail` sentence, and one about the input also has `errors` by field."""
    if isinstance(error, RecursionError):
        error = exceptions.ParseError("The request is nested too deeply.")
    if isinstance(error, RequestDataTooBig):
        limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} MB"
        return Response({"detail": f"Apart from its files, a request is at most {limit}."}, status=413)
    if isinstance(error, SuspiciousOperation | BadRequest):  # too many fields or files, say
        error = exceptions.ParseError(str(error))
    if not isinstance(error, ValidationError | exceptions.ValidationError):
        return exception_handler(error, context)
    # A message may repeat the input, and JSON input can hold half a character.
    errors = json.loads(json.dumps(as_serializer_error(error), ensure_ascii=False).encode(errors="replace"))
    detail = " ".join(
        ("" if field == "non_field_errors" else f"{field}: ") + _flat(messages)
        for field, messages in errors.items()
    )
    return Response({"detail": detail, "errors": errors}, status=getattr(error, "status_code", 400))


def _flat(problem: object) -> str:
    if isinstance(problem, dict):
        return " ".join(f"{part}: {_flat(messages)}" for part, messages in problem.items())
    return " ".join(map(_flat, problem)) if isinstance(problem, list) else str(problem)
