from typing import Any

from django.http import HttpRequest

from apps.accounts.admin_site import CuratedAdmin


class NamedAdmin(CuratedAdmin):
    """For what presets and arms name by its short name. It cannot be deleted while one on offer does."""

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every part, and refuse for those that have no admin page."""
        allowed = all(self.has_delete_permission(request, each) for each in objs)
        barred = set() if allowed else {str(self.opts.verbose_name)}
        users = [f"The {row._meta.verbose_name} “{row}”" for each in objs for row in each.needed_by()]
        return [self.with_its_parts(each) for each in objs], {}, barred, users

    def with_its_parts(self, obj: Any) -> str:
        raise NotImplementedError
