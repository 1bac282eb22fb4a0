"""What drf-spectacular needs to be told to describe the API."""

import inspect
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerFieldExtension
from drf_spectacular.plumbing import ResolvedComponent

from apps.accounts.rest.shapes import Typed

COMPONENT = "#/components/schemas/{model}"
ERROR = {
    "description": "A refusal, with its cause.",
    "content": {"application/json": {"schema": {"$ref": COMPONENT.format(model="Error")}}},
}


class AutoSchema(openapi.AutoSchema):
    """The description of one operation: its tag, its id, its docstring and its refusals."""

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            operation["responses"]["4XX"] = ERROR
        return operation

    def get_tags(self) -> list[str]:
        return [self.view.basename.removeprefix("api-").split("-")[0]]  # type: ignore[attr-defined]

    def get_operation_id(self) -> str:
        return f"{self.view.basename}_{self.view.action}".removeprefix("api-").replace("-", "_")  # type: ignore[attr-defined]

    def get_description(self) -> str:  # type: ignore[override]
        """Never a base class's, which is written for maintainers."""
        own = getattr(self.view, self.view.action).__doc__ or type(self.view).__doc__  # type: ignore[attr-defined]
        return inspect.cleandoc(own or "")


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    """The description of authentication by a token."""

    target_class = "apps.accounts.rest.authentication.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        about = "The word “Token”, a space, and a token from your account page."
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": about}


class TypedField(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    """The description of a `Typed` field, taken from pydantic's schema of its type."""

    target_class = Typed

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        schema: dict[str, Any] = self.target.adapter.json_schema(ref_template=COMPONENT, mode="serialization")
        for name, part in schema.pop("$defs", {}).items():
            auto_schema.registry.register_on_missing(
                ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)  # type: ignore[no-untyped-call]
            )
        return schema
