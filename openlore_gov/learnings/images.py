"""Images that came with a prompt. Each is a record of its own, and a refused one says why."""

import base64
import binascii
import hashlib
import io
import os
import warnings
from collections.abc import Sequence

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.redaction import redact
from openlore_gov.learnings.outbox import Outbox
from openlore_gov.learnings.turns import Attachment

MAX_BYTES = 5 * 1024 * 1024
MAX_PIXELS = 40_000_000
MAX_EACH = 6  # For one prompt.
MAX_STORED = 200 * 1024 * 1024
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


class Image(Struct, frozen=True):
    name: str
    file: str = ""
    width: int = 0
    height: int = 0
    size: int = 0
    refused: str = ""


class _RefusedError(Exception):
    pass


def keep(private: Outbox, capture: int, attached: Sequence[Attachment]) -> None:
    """Store these, and delete the files that have expired or no longer have room."""
    folder = os.path.join(private.folder, "images")
    read: list[tuple[Image, bytes]] = []
    for number, each in enumerate(attached, 1):
        is_embedded = each.url[:5].lower() == "data:"
        file_name = "" if is_embedded else os.path.basename(each.url.partition("?")[0])
        name = redact(each.name or file_name)[:255] or f"image {number}"
        try:
            if sum(bool(data) for _, data in read) >= MAX_EACH:
                raise _RefusedError(f"a prompt keeps at most {MAX_EACH} images")
            data = _embedded(each.url) if is_embedded else _local(each.url)
            read.append((_measured(name, data), data))
        except _RefusedError as why:
            read.append((Image(name, refused=str(why)), b""))
    with private.writing() as database:  # Its lock also keeps writers of files apart.
        for image, data in read:
            if data:
                documents.write_if_changed(os.path.join(folder, image.file), data)
            row = (capture, image.name, image.file, image.width, image.height, image.size)
            database.execute("INSERT INTO images VALUES (?,?,?,?,?,?,?)", (*row, image.refused))
        database.execute(
            """UPDATE images SET file = '', refused = 'it made room for newer images'
            WHERE file != '' AND rowid IN (SELECT id FROM (SELECT rowid AS id, sum(size)
            OVER (ORDER BY rowid DESC) AS total FROM images) WHERE total > ?)""",
            (MAX_STORED,),
        )
        wanted = {file for (file,) in database.execute("SELECT file FROM images")}
        if os.path.isdir(folder):
            for entry in os.scandir(folder):
                if entry.is_file() and entry.name not in wanted:
                    os.unlink(entry.path)


def of(private: Outbox, capture: int) -> list[Image]:
    query = "SELECT name, file, width, height, size, refused FROM images WHERE capture = ?"
    return [
        Image(name, file and os.path.join(private.folder, "images", file), *rest)
        for name, file, *rest in private.rows(query, capture)
    ]


def _embedded(url: str) -> bytes:
    head, _, body = url.partition(",")
    try:
        if head.lower().endswith(";base64"):
            return base64.b64decode(body[: 2 * MAX_BYTES])
    except (binascii.Error, ValueError):
        pass
    raise _RefusedError("it is not valid base64")


def _local(url: str) -> bytes:
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    path = url
    if url[:5].lower() == "file:" and urlsplit(url).netloc in ("", "localhost"):
        path = url2pathname(urlsplit(url).path)
    if not os.path.isabs(path):
        raise _RefusedError("only an embedded image or a local file is read")
    if not os.path.isfile(path):  # A pipe or a device would never end.
        raise _RefusedError("there is no such file")
    try:
        with open(path, "rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _RefusedError(f"it cannot be read: {error.strerror}") from None


def _measured(name: str, data: bytes) -> Image:
    """Only the header is read, so a small file that unpacks to a huge picture costs nothing."""
    import PIL.Image

    if len(data) > MAX_BYTES:
        raise _RefusedError(f"it is over {MAX_BYTES >> 20} MiB")
    too_large = _RefusedError(f"it is over {MAX_PIXELS // 10**6} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
    except PIL.Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError):
        raise _RefusedError("it is not a PNG, JPEG, GIF or WebP image") from None
    if image.width * image.height > MAX_PIXELS:
        raise too_large
    ending = {"MPO": "jpeg"}.get(image.format or "", image.format or "").lower()
    file = f"{hashlib.sha256(data).hexdigest()[:32]}.{ending}"
    return Image(name, file, image.width, image.height, len(data))
