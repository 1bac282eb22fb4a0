"""The admin for pools and chambers, which presets and arms name by their short names."""

from typing import Any

from django.http import HttpRequest

from apps.accounts.publishing_admin import PublishableAdmin


class NamedAdmin(PublishableAdmin):
    """The admin of a curated model whose rows cannot be deleted while a preset or arm on offer names them."""

    parts: str  # the related name of the rows that are deleted with one, such as "personas"

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every part, and refuse for those that have no admin page."""
        deleted = [f"{obj}, with its {getattr(obj, self.parts).count():,} {self.parts}" for obj in objs]
        allowed = all(self.has_delete_permission(request, obj) for obj in objs)
        permissions_lacking = set() if allowed else {str(self.opts.verbose_name)}
        protected = [f"The {row._meta.verbose_name} “{row}”" for obj in objs for row in obj.needed_by()]
        return deleted, {}, permissions_lacking, protected
