"""Actions refuse with Django's ValidationError. These show the refusal on a page or in the API."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation, ValidationError
from django.forms import BaseForm
from django.http import HttpRequest
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler


def show_in_form(form: BaseForm, error: ValidationError) -> None:
    problems = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
    for field, sentences in problems.items():
        form.add_error(field if field in form.fields else None, ValidationError(sentences))


@contextlib.contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """For a button with no form to draw again: a refusal ends the block, and shows on the next page."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, error.messages[0])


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
        _flat(problem) if field == "non_field_errors" else f"{field}: {_flat(problem)}"
        for field, problem in errors.items()
    )
    return Response({"detail": detail, "errors": errors}, status=getattr(error, "status_code", 400))


def _flat(problem: object) -> str:
    if isinstance(problem, dict):
        return " ".join(f"{part}: {_flat(inner)}" for part, inner in problem.items())
    return " ".join(map(_flat, problem)) if isinstance(problem, list) else str(problem)
