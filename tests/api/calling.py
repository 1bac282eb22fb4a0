"""The API as a script calls it."""

from django.core.files.uploadedfile import SimpleUploadedFile

from apps.bills.tasks import read_print

FEES = (
    "SEC. 1. FEES.\n(a) The fee for a permit shall be $40 a year.\n(b) The board shall publish it.\n\n"
    "SEC. 2. DEFINITIONS.\nIn this Act, the term “board” means the Transport Board.\n"
)
MODEL = "claude-haiku"


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


class Script:
    """Each call gives the answer's JSON, and fails unless it has the expected status."""

    def __init__(self, office, user=None):
        self.client = office.api(user)

    def send(self, method, path, status, given=None, **options):
        response = getattr(self.client, method)(f"/api/v1/{path}", given, **options)
        assert response.status_code == status, response.content
        return response.json() if response.get("Content-Type") == "application/json" else response.getvalue()

    def get(self, path, status=200, /, **query):
        return self.send("get", path, status, query)

    def rows(self, path, **query):
        return self.get(path, **query)["results"]

    def post(self, path, status=200, key=None, **given):
        return self.send("post", path, status, given, format="json", headers={"Idempotency-Key": key or ""})

    def post_files(self, path, status=200, **given):
        return self.send("post", path, status, given)

    def patch(self, path, status=200, **given):
        return self.send("patch", path, status, given, format="json")

    def put(self, path, status=200, **given):
        return self.send("put", path, status, given, format="json")

    def delete(self, path, status=204):
        return self.send("delete", path, status)

    def twice(self, path, **given):
        """Starts paid work, and sends the request again as a retry would."""
        first, again = (self.post(path, 201, key="once", **given) for _ in range(2))
        assert first["id"] == again["id"]
        return first

    def reprint(self, bill, text):
        made = self.post_files(f"bills/{bill.pk}/prints/", 201, file=upload("second.txt", text))
        read_print(made["id"])
        return made["id"]
