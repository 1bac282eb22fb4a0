"""Each change to a workspace's evidence."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from apps.accounts import access, audit, changes
from apps.accounts.access import Ability
from apps.accounts.models import User, Workspace
from apps.bills.files import check_file, digest_of, stored_ahead
from apps.evidence import tasks
from apps.evidence.interface import LONGEST_TITLE, folded
from apps.evidence.models import Collection, Document, Excerpt, FrozenHoldings
from apps.evidence.voting_records import LARGEST_RECORD
from apps.reader.big_imports import parse_import
from apps.tables import grids
from apps.tables.grids import too_large
from apps.tables.problems import TableError
from apps.tables.sizes import unpacked_size
from apps.text.shortening import shortened

if TYPE_CHECKING:
    from apps.evidence.record_excerpts import VoteExcerpt

MOST_DOCUMENTS = 1_000  # in a collection
MOST_AT_ONCE = 100


@transaction.atomic
def add_collection(actor: User, workspace: Workspace, name: str, slug: str = "") -> Collection:
    access.require(actor, Ability.WORK, workspace.pk)
    Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)
    _refuse_namesake(name, Collection.offered_in(workspace))
    collection = Collection(workspace=workspace, name=name, slug=slug or _free_slug(workspace, name))
    collection.full_clean()
    collection.save()
    audit.record(actor, "add", collection, workspace.pk)
    return collection


def _refuse_namesake(name: str, others: QuerySet[Collection]) -> None:
    for other in others:
        if other.name.casefold() == name.casefold():
            raise ValidationError(
                {"name": f"There is already a collection called “{other}”. Choose another name."}
            )


def _free_slug(workspace: Workspace, name: str) -> str:
    """A renamed collection keeps its short name, so the obvious one may be taken."""
    taken = set(workspace.collections.values_list("slug", flat=True))
    wanted = slugify(name)[:50].strip("-") or f"collection-{len(taken) + 1}"
    numbered = (f"{wanted[:44]}-{n}" for n in range(2, len(taken) + 3))
    return next(slug for slug in (wanted, *numbered) if slug not in taken)


@transaction.atomic
def rename_collection(actor: User, collection: Collection, name: str) -> None:
    access.require(actor, Ability.WORK, collection.workspace_id)
    workspace = Workspace.objects.select_for_update(no_key=True).get(pk=collection.workspace_id)
    _refuse_namesake(name, Collection.offered_in(workspace).exclude(pk=collection.pk))
    Collection.objects.filter(pk=collection.pk).update(name=name)
    audit.record(actor, "rename", collection, workspace.pk)


def lock_collection(collection: Collection) -> None:
    """Until the transaction ends, so that no document is added to one that is being deleted."""
    if not Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk, withdrawn=False):
        raise ValidationError("This collection has just been deleted.")


def remove_collection(actor: User, collection: Collection) -> None:
    """Removes each document as `remove_document` does. The caller has checked access, and holds the lock."""
    audit.record(actor, "delete", collection, collection.workspace_id)
    for document in collection.documents.filter(frozen_in=None):
        _delete(document)
    collection.documents.update(withdrawn=True)
    # No short name has a full stop, so this frees its own and takes no other's.
    Collection.objects.filter(pk=collection.pk).update(withdrawn=True, slug=f"deleted.{collection.pk}")
    _delete_emptied_collections()


def _delete_emptied_collections() -> None:
    Collection.objects.filter(withdrawn=True, documents=None).delete()


def add_documents(
    actor: User,
    collection: Collection,
    files: Sequence["File[Any]"],
    about: Mapping[str, Any],
    *,
    queue: bool = True,
) -> list[Document]:
    """Adds all the files or none, but skips copies of what is there.

    Without `queue`, the caller reads them itself.
    """
    access.require(actor, Ability.WORK, collection.workspace_id)
    if len(files) > MOST_AT_ONCE:
        raise ValidationError({"documents": f"Add at most {MOST_AT_ONCE} files at a time."})
    given: dict[Document, File[Any]] = {}
    for digest, file in _not_yet_added(collection, _by_digest(files), about.get("readers", [])).items():
        name = file.name or ""
        title = about.get("title") or shortened(PurePath(name).stem, LONGEST_TITLE)
        document = Document(
            collection=collection, file_name=name[:255], sha256=digest, **{**about, "title": title}
        )
        given[document] = file
    with stored_ahead(given), transaction.atomic():
        # Asked again under a lock, as someone may have added the same files meanwhile.
        lock_collection(collection)
        new = _not_yet_added(
            collection, {each.sha256: file for each, file in given.items()}, about.get("readers", [])
        )
        documents = [each for each in given if each.sha256 in new]
        for document in documents:
            document.save()
            audit.record(actor, "add", document, collection.workspace_id)
            if queue:
                tasks.DOCUMENT_READING.enqueue(document)
    return documents


def add_record(
    actor: User, collection: Collection, file: "File[Any]", about: Mapping[str, Any], language: str
) -> Document:
    """Adds a voting record, whole or not at all."""
    from apps.evidence.record_excerpts import excerpts_of  # slow to load

    access.require(actor, Ability.WORK, collection.workspace_id)
    try:
        if (file.size or 0) > LARGEST_RECORD:
            raise too_large(file.name or "", file.size or 0, LARGEST_RECORD)
        record = grids.NamedBytes(file.name or "", file.read())
        excerpts, notes = parse_import(partial(excerpts_of, record, language), unpacked_size(record))
    except TableError as error:
        raise ValidationError({"record": error.problems}) from error
    voters = sorted({party for each in excerpts for party in each.votes})
    read = {"status": Document.Status.READY, "language": language, "voters": voters, "warnings": notes}
    with transaction.atomic():
        added = add_documents(actor, collection, [file], {**about, **read}, queue=False)
        if not added:
            raise ValidationError({"record": f"{file.name} is in this collection already."})
        _store_votes(added[0], excerpts)
    return added[0]


def _store_votes(document: Document, excerpts: Sequence["VoteExcerpt"]) -> None:
    """A batch at a time, as Django's objects for a whole record would take much more memory than it does."""
    rows = (
        Excerpt(document=document, position=number, text=each.text, stems=each.stems, votes=each.votes)
        for number, each in enumerate(excerpts, 1)
    )
    while batch := list(islice(rows, 500)):
        Excerpt.objects.bulk_create(batch)


def _by_digest(files: Sequence["File[Any]"]) -> dict[str, "File[Any]"]:
    found: dict[str, File[Any]] = {}
    for file in files:
        try:
            check_file(file)
        except ValidationError as error:
            raise ValidationError(
                {"documents": f"{file.name}: {error.messages[0]} Nothing was added."}
            ) from None
        found.setdefault(digest_of(file), file)
    return found


def _not_yet_added(
    collection: Collection, files: Mapping[str, "File[Any]"], readers: Sequence[str]
) -> dict[str, "File[Any]"]:
    there = {each.sha256: each for each in collection.current.exclude(status=Document.Status.FAILED)}
    new: dict[str, File[Any]] = {}
    for digest, file in files.items():
        existing = there.get(digest)
        if existing is None:
            new[digest] = file
        elif {*map(folded, existing.readers)} != {*map(folded, readers)}:
            # Or its sender would take it to be restricted when it is not.
            problem = (
                f"{file.name} is here already as “{existing}”, with other readers. Change them on its page."
            )
            raise ValidationError({"documents": f"{problem} Nothing was added."})
    if collection.current.count() + len(new) > MOST_DOCUMENTS:
        raise ValidationError({"documents": f"A collection holds at most {MOST_DOCUMENTS:,} documents."})
    return new


@transaction.atomic
def describe_document(actor: User, document: Document, about: Mapping[str, Any]) -> None:
    access.require(actor, Ability.WORK, document.collection.workspace_id)
    detail = changes.between(Document.objects.values(*about).get(pk=document.pk), about)
    Document.objects.filter(pk=document.pk).update(**about)
    audit.record(actor, "change", document, document.collection.workspace_id, detail)


@transaction.atomic
def remove_document(actor: User, document: Document) -> bool:
    """Deletes it, or returns False and only withdraws it, so that runs that had it can be checked."""
    access.require(actor, Ability.WORK, document.collection.workspace_id)
    audit.record(actor, "delete", document, document.collection.workspace_id)
    if document.frozen_in.exists():
        Document.objects.filter(pk=document.pk).update(withdrawn=True)
        return False
    _delete(document)
    return True


def delete_unused_holdings(unused: QuerySet[FrozenHoldings]) -> None:
    """Deletes what only deleted runs were given, with the withdrawn documents that were kept for it."""
    withdrawn = list(
        Document.objects.filter(frozen_in__in=unused, withdrawn=True).values_list("pk", flat=True)
    )
    unused.delete()
    for document in Document.objects.filter(pk__in=withdrawn, frozen_in=None):
        _delete(document)
    _delete_emptied_collections()


def _delete(document: Document) -> None:
    storage, name = document.file.storage, document.file.name
    document.delete()
    transaction.on_commit(lambda: storage.delete(name or ""))


def collections_named(workspace: Workspace, slugs: Sequence[str]) -> list[Collection]:
    """The collections with these slugs. Refuses any that a run could not use whole."""
    known = {each.slug: each for each in Collection.offered_in(workspace)}
    for slug in slugs:
        if slug not in known:
            problem = f"There is no collection called “{slug[:50]}”. There are: {', '.join(known) or 'none'}."
        else:
            problem = _why_unusable(known[slug])
        if problem:
            raise ValidationError({"collections": problem})
    return [known[slug] for slug in slugs]


def _why_unusable(collection: Collection) -> str:
    unread = collection.current.exclude(status=Document.Status.READY).first()
    if unread and unread.status == Document.Status.FAILED:
        return f"“{unread}” in {collection} could not be read. Remove it from the library first."
    if unread:
        return f"“{unread}” in {collection} is still being read. Try again once it is ready."
    if not collection.current.exists():
        return f"The collection {collection} has no documents."
    return ""
