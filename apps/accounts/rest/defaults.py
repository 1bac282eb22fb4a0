"""How every route pages its lists and chooses its format."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.serializers import IntegerField

LARGEST_PAGE = 500


class Pagination(PageNumberPagination):
    """Numbered pages in a stable order, of a size that the client may choose."""

    page_size = 50
    page_size_query_param = "page_size"
    page_size_query_description = f"Rows to a page: {page_size} unless given, and at most {LARGEST_PAGE}."

    def get_page_size(self, request: Request) -> int:
        """DRF would quietly put another size in the place of a wrong one."""
        asked = request.query_params.get("page_size", self.page_size)
        try:
            return int(IntegerField(min_value=1, max_value=LARGEST_PAGE).run_validation(asked))
        except ValidationError as error:
            raise ValidationError({"page_size": error.detail}) from None

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        if isinstance(queryset, QuerySet):  # rows that tie could otherwise change places between pages
            queryset = queryset.order_by(*(queryset.query.order_by or queryset.model._meta.ordering), "pk")
        return super().paginate_queryset(queryset, request, view)


class LenientNegotiation(DefaultContentNegotiation):
    """Negotiation that accepts any Accept header, so that a client that asks for a PDF gets JSON errors."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type
