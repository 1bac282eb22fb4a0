"""Opens the XML parts of a Word file."""

import io
import zipfile
import zlib

from lxml import etree

from apps.reader.document import UnreadableError
from apps.reader.limits import LARGEST_UNPACKED

Element = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_DAMAGED = "The Word file is damaged or truncated. Save or download it again."


class DocxArchive:
    """A Word file, which is a zip archive of XML parts."""

    def __init__(self, data: bytes) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise UnreadableError(_DAMAGED) from error
        # zipfile never unpacks more than a member declares.
        if (size := sum(member.file_size for member in self._archive.infolist())) > LARGEST_UNPACKED:
            limit = LARGEST_UNPACKED // 2**20
            raise UnreadableError(f"The file unpacks to {size / 2**20:,.0f} MB, and the limit is {limit} MB.")
        targets = [each.get("Target", "").lstrip("/") for each in self._parse("_rels/.rels")]
        documents = (self._parse(name) for name in (*targets, "word/document.xml") if name.endswith(".xml"))
        document = next((root for root in documents if root.tag == f"{W}document"), None)
        if document is None:
            raise UnreadableError("The file is a zip archive but no Word document. Save it as .docx or PDF.")
        self.document = document

    def part(self, name: str) -> Element:
        """An empty element where the file has no such part."""
        return self._parse(f"word/{name}.xml")

    def _parse(self, name: str) -> Element:
        try:
            content = self._archive.read(name).replace(_STRICT, W[1:-1].encode())
            return etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True))
        except KeyError:
            return etree.Element("absent")
        except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, RuntimeError) as error:
            raise UnreadableError(_DAMAGED) from error


def value(element: Element | None, *path: str) -> str | None:
    """The `val` of a descendant: None if it is absent, and empty if it has none."""
    found = None if element is None else element.find("/".join(W + name for name in path))
    return None if found is None else found.get(f"{W}val", "")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 8 else default
