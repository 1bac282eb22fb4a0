"""The API's collections and documents."""

import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import HttpResponseBase
from rest_framework import serializers

from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, files, texts, valid, workspace_slug
from apps.bills.print_api import ReadableSerializer
from apps.evidence import actions, views
from apps.evidence.credibility import Credibility, credibility
from apps.evidence.forms import CollectionForm, DocumentForm, DocumentUploadForm, RecordForm, RenameForm
from apps.evidence.interface import KINDS, FoundPassage
from apps.evidence.models import Collection, Document, Excerpt, Standard, holdings_of
from apps.evidence.retrieval import StoredLibrary


class CollectionSerializer(Shape):
    """A named set of documents that a run can be given."""

    id = Typed(int)
    workspace = Typed(str, "workspace.slug")
    slug = Typed(str, help_text="Name it in a run's `collections` setting.")
    name = Typed(str)
    size = Typed(int, help_text="In documents.")


class DocumentSerializer(ReadableSerializer):
    """An evidence document, and how far it has been read."""

    collection = Typed(int, "collection_id")
    title = Typed(str)
    publisher = Typed(str)
    kind = Typed(str)
    published = Typed(datetime.date | None)
    readers = Typed(list[str], help_text="The only personas or parties that can retrieve it, if any.")
    voters = Typed(list[str], help_text="The parties in it, if it is a voting record.")
    withdrawn = Typed(bool)


class RatedDocumentSerializer(DocumentSerializer):
    """An evidence document with its credibility."""

    credibility = Typed(Credibility)

    def to_representation(self, instance: Document) -> dict[str, Any]:
        rules = Standard.rules_in(instance.collection.workspace)
        rated = credibility(instance.snapshot, rules, datetime.date.today())
        return {**DocumentSerializer(instance).data, "credibility": rated.model_dump(mode="json")}


class AddedDocumentsSerializer(Shape):
    """The documents that an upload added."""

    added = DocumentSerializer(many=True)
    copies = Typed(int, help_text="Files that were there already.")


class ExcerptSerializer(Shape):
    """One passage of a document, or one vote of a voting record."""

    position = Typed(int)
    page = Typed(int | None)
    heading = Typed(str)
    text = Typed(str)
    votes = Typed(dict[str, str] | None)


class BestSerializer(Shape):
    """The passages that match a search best."""

    found = Typed(list[FoundPassage], help_text=f"The best {views.HITS} passages at most.")


NewCollection = body("NewCollection", CollectionForm, workspace=workspace_slug())
NewDocuments = body("NewDocuments", DocumentUploadForm, documents=files(), readers=texts(required=False))
Description = body("Description", DocumentForm, optional=True, readers=texts(required=False))
Query = body("Query", q=serializers.CharField(max_length=views.LONGEST_QUERY))


def _as_typed(given: dict[str, Any]) -> dict[str, Any]:
    return given | {"readers": "\n".join(given.get("readers", ()))}


class CollectionViewSet(Listed[Collection]):
    """Evidence that personas can draw on."""

    queryset = Collection.objects.none()
    serializer_class = CollectionSerializer
    lookup_url_kwarg, lookup_value_converter = "collection_id", "int"
    filterset_class = filters.by(workspace=filters.text("workspace__slug"), q=filters.words("name"))

    def visible(self) -> QuerySet[Collection]:
        size = Count("documents", filter=Q(documents__withdrawn=False))
        return Collection.visible_to(self.actor).select_related("workspace").annotate(size=size)

    @endpoint("post", takes=NewCollection, status=201)
    def create(self) -> Collection:
        return self.visible().get(
            pk=actions.add_collection(self.actor, self.workplace(), self.given["name"]).pk
        )

    @endpoint("patch", takes=body("CollectionName", RenameForm))
    def partial_update(self) -> None:
        """Renames it. Its short name stays."""
        actions.rename_collection(self.actor, self.row, valid(RenameForm(self.given)).cleaned_data["name"])

    @endpoint("post", AddedDocumentsSerializer, takes=NewDocuments, status=201)
    def documents(self) -> dict[str, Any]:
        """Adds files, all or none, which are then read."""
        about = valid(DocumentUploadForm(_as_typed(self.given), self.given)).cleaned_data  # type: ignore[arg-type]
        sent = about.pop("documents")
        added = actions.add_documents(self.actor, self.row, sent, about)
        return {"added": added, "copies": len(sent) - len(added)}

    @endpoint("post", DocumentSerializer, takes=body("Record", RecordForm), status=201)
    def votes(self) -> Document:
        """Adds a voting record."""
        given = valid(RecordForm(self.given, self.given)).cleaned_data  # type: ignore[arg-type]
        about = {"publisher": given["publisher"]}
        return actions.add_record(self.actor, self.row, given["record"], about, given["language"])

    @endpoint("get", BestSerializer, takes=Query)
    def search(self) -> dict[str, Any]:
        """Searches as a persona would, but in restricted documents too."""
        query, holdings = self.given["q"], holdings_of(self.row.workspace, [self.row])
        return {
            "found": StoredLibrary(holdings).find(
                query, [document.id for document in holdings.papers], views.HITS
            )
        }


class DocumentViewSet(Listed[Document]):
    """The documents of your collections. One alone comes with its credibility."""

    queryset = Document.objects.none()
    serializer_class, detail_class = DocumentSerializer, RatedDocumentSerializer
    lookup_url_kwarg = "document_id"
    workspace_at = "collection.workspace_id"
    filterset_class = filters.by(
        collection=filters.number("collection"),
        status=filters.one_of("status", Document.Status.values),
        kind=filters.one_of("kind", KINDS),
        q=filters.words("title"),
    )

    def visible(self) -> QuerySet[Document]:
        documents = Document.visible_to(self.actor)
        return documents if self.detail else documents.filter(withdrawn=False)

    @endpoint("patch", takes=Description)
    def partial_update(self) -> None:
        """Runs that have started keep what they were given."""
        form = valid(DocumentForm(_as_typed(vars(self.row) | self.given)))
        actions.describe_document(self.actor, self.row, form.cleaned_data)

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """One that a run was given is only withdrawn, so that the run can still be checked."""
        actions.remove_document(self.actor, self.row)

    @endpoint("get", ExcerptSerializer, many=True)
    def passages(self) -> QuerySet[Excerpt]:
        return self.row.excerpts.defer("stems", "vector")

    @endpoint("get", "application/octet-stream")
    def file(self) -> HttpResponseBase:
        """The file as it was uploaded."""
        return views.original(self.request, self.row.pk)
