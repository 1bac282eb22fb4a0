import datetime
import hashlib
import re
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.curated import Curated
from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User, Workspace
from apps.bills.models import ReadableFile
from apps.evidence.interface import KINDS, LONGEST_TITLE, CredibilityRules, DocumentSnapshot, Holdings

DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*")


class Collection(models.Model):
    """A workspace's named set of documents, which a run can be given."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="collections")
    name = models.CharField(max_length=100, help_text="Such as “Fiscal notes” or “Party programmes”.")
    slug = models.SlugField()
    withdrawn = models.BooleanField(default=False)  # deleted, but it holds documents that runs cite

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["workspace", "slug"], name="one_collection_per_slug")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        if self.withdrawn:
            return reverse("library", args=[self.workspace.slug])
        return reverse("collection", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Collection"]:
        return cls.objects.filter(workspace__in=access.workspaces(user, Ability.READ), withdrawn=False)

    @classmethod
    def offered_in(cls, workspace: Workspace) -> models.QuerySet["Collection"]:
        return cls.objects.filter(workspace=workspace, withdrawn=False)

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Collection":
        return get_object_or_404(cls.visible_to(user), pk=pk)

    @property
    def current(self) -> models.QuerySet["Document"]:
        return self.documents.filter(withdrawn=False)


class Document(ReadableFile):
    """An uploaded piece of evidence, or a voting record. Its words are in its excerpts."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="documents")
    title = models.CharField(max_length=LONGEST_TITLE)
    publisher = models.CharField(max_length=100, blank=True)
    kind = models.CharField("kind of publisher", max_length=10, choices=KINDS, default="unknown")
    published = models.DateField(null=True, blank=True)
    readers = OrderedJSON(default=list)
    voters = OrderedJSON(default=list)  # the parties in it, if it is a voting record
    withdrawn = models.BooleanField(default=False)  # but kept, since a run cites it
    embedded_by = models.TextField(blank=True, default="")  # the model that has given every excerpt a vector

    class Meta:
        ordering = ["title", "created"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Document"]:
        """Even those of a deleted collection, as a run may cite them."""
        return cls.objects.filter(collection__workspace__in=access.workspaces(user, Ability.READ))

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Document":
        return get_object_or_404(cls.visible_to(user), pk=pk)

    @property
    def snapshot(self) -> DocumentSnapshot:
        own = ("title", "publisher", "kind", "published", "readers", "warnings")
        return DocumentSnapshot(
            id=str(self.pk),
            collection=self.collection.name,
            record=bool(self.voters),
            **{name: getattr(self, name) for name in own},
        )


class Excerpt(models.Model):
    """A passage of a document. Its words never change once read."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="excerpts", db_index=False)
    position = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True)
    heading = models.TextField(blank=True)
    text = models.TextField()
    stems = models.TextField()
    votes = OrderedJSON(null=True)  # by party, in a voting record
    vector = models.TextField(blank=True, default="")  # of its meaning, as `vectors.packed` writes it
    embedded_by = models.TextField(blank=True, default="")  # the model that made the vector

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="one_excerpt_per_place")]

    def __str__(self) -> str:
        return self.place

    def get_absolute_url(self) -> str:
        return reverse(
            "document", args=[self.document_id], query={"at": self.position}, fragment=f"p{self.position}"
        )

    @property
    def place(self) -> str:
        if self.page:
            place = f"page {self.page}"
        elif self.votes is None:
            place = f"passage {self.position}"
        else:
            place = f"vote {self.position}"
        return f"{self.heading}, {place}" if self.heading else place


class EncoderFailure(models.Model):
    """Why an embedding model last failed to make vectors. Pages show it, and workers wait before retrying."""

    model = models.TextField(primary_key=True)
    problem = models.TextField()
    happened = models.DateTimeField()

    def __str__(self) -> str:
        return self.problem


def _points(name: str, default: int) -> "models.IntegerField[int, int]":
    return models.IntegerField(
        name, default=default, validators=[MinValueValidator(-100), MaxValueValidator(100)]
    )


def _domains(name: str) -> "models.TextField[str, str]":
    return models.TextField(
        name, blank=True, max_length=20_000, help_text="With spaces between. Each covers those under it."
    )


class Standard(Curated):
    """The rules by which a source's credibility is scored. The points add up to a score from 0 to 100."""

    official = _points(KINDS["official"].lower(), 65)
    research = _points(KINDS["research"].lower(), 60)
    news = _points(KINDS["news"].lower(), 45)
    advocacy = _points(KINDS["advocacy"].lower(), 30)
    party = _points(KINDS["party"].lower(), 30)
    unknown = _points(KINDS["unknown"].lower(), 20)
    official_domains = _domains("governments and legislatures")
    research_domains = _domains("research bodies and journals")
    news_domains = _domains("news outlets")
    advocacy_domains = _domains("interested parties")
    party_domains = _domains("political parties")
    recent_years = models.PositiveSmallIntegerField("recent means within, in years", default=3)
    recent = _points("if recent", 15)
    old_years = models.PositiveSmallIntegerField("old means over, in years", default=10)
    old = _points("if old", -10)
    undated = _points("if undated", -5)
    corroboration = _points("for each other publisher", 10)
    most_corroboration = _points("for them all, at most", 20)

    class Meta(Curated.Meta):
        verbose_name = "credibility standard"

    def clean(self) -> None:
        seen: set[str] = set()
        for field, domain in self._listed():
            if not DOMAIN.fullmatch(domain):
                raise ValidationError({field: f"“{domain[:60]}” is not a domain. Write it like gov.uk."})
            if domain in seen:
                raise ValidationError({field: f"“{domain}” is listed twice."})
            seen.add(domain)

    @classmethod
    def rules_in(cls, workspace: Workspace) -> CredibilityRules:
        """The workspace's newest, or else the site's."""
        offered = sorted(
            cls.offered_in(workspace).values(), key=lambda each: (bool(each.workspace_id), each.pk)
        )
        return (offered[-1] if offered else cls()).rules

    @property
    def rules(self) -> CredibilityRules:
        kinds = {kind: getattr(self, kind) for kind in KINDS}
        domains = {domain: field.removesuffix("_domains") for field, domain in self._listed()}
        rest = {
            name: getattr(self, name) for name in CredibilityRules.model_fields.keys() - {"kinds", "domains"}
        }
        return CredibilityRules.model_validate({"kinds": kinds, "domains": domains, **rest})

    def _listed(self) -> list[tuple[str, str]]:
        fields = [f"{kind}_domains" for kind in KINDS if kind != "unknown"]
        listed = []
        for field in fields:
            domains = getattr(self, field).lower().replace(",", " ").split()
            listed += [(field, domain.strip(".")) for domain in domains]
        return listed


class FrozenHoldings(models.Model):
    """The evidence that a run was given, safe from later edits. Runs given the same share a row."""

    digest = models.CharField(max_length=64, primary_key=True)
    content = models.TextField()
    documents = models.ManyToManyField(Document, related_name="frozen_in")

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def of(cls, holdings: Holdings) -> "FrozenHoldings":
        content = holdings.model_dump_json()
        frozen, new = cls.objects.get_or_create(
            digest=hashlib.sha256(content.encode()).hexdigest(), defaults={"content": content}
        )
        if new:
            frozen.documents.set(
                Document.objects.filter(pk__in=[document.id for document in holdings.papers])
            )
        return frozen

    def holdings(self) -> Holdings:
        return Holdings.model_validate_json(self.content)


def holdings_of(workspace: Workspace, collections: Sequence[Collection]) -> Holdings:
    ready = []
    for collection in collections:
        ready += [each.snapshot for each in collection.current.filter(status=Document.Status.READY)]
    return Holdings(papers=ready, rules=Standard.rules_in(workspace), today=datetime.date.today())
