"""How much there is to parse in some files. A zip or a workbook can hold far more than its own size."""

import io
import zipfile

from apps.tables.grids import ZIP, NamedBytes

LARGEST_OPENED = 2**20  # anything larger is big whatever it holds, and is not looked into
DEEPEST = 2  # a workbook in a zip


def unpacked_size(*files: NamedBytes) -> int:
    """In bytes. Past LARGEST_OPENED, the true size may be more."""
    return sum(_size(file.data, DEEPEST) for file in files)


def _size(data: bytes, depth: int) -> int:
    if not depth or not data.startswith(ZIP) or len(data) > LARGEST_OPENED:
        return len(data)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if (stated := sum(each.file_size for each in archive.infolist())) > LARGEST_OPENED:
            return stated
        return sum(_size(archive.read(each), depth - 1) for each in archive.infolist())
    except Exception:  # zipfile raises many kinds, and the importer will say what is wrong
        return len(data)
