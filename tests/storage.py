"""Like an object store, this has no paths that a program could open."""

from django.core.files.storage import FileSystemStorage, Storage


class Remote(Storage):
    def __init__(self, bucket):
        disk = FileSystemStorage(bucket)
        for name in ("_open", "_save", "delete", "exists", "listdir", "size", "get_modified_time"):
            setattr(self, name, getattr(disk, name))
