"""`.openlore/config.json`. Every key is optional, and so is the file."""

import os
from typing import Literal

import msgspec
from msgspec import Struct

from openlore_gov import documents
from openlore_gov.cache import Cache
from openlore_gov.findings import Severity
from openlore_gov.git.repository import Repository
from openlore_gov.git.snapshots import Blob

FOLDER = ".openlore"
PATH = f"{FOLDER}/config.json"


class Gate(Struct, frozen=True, rename="camel"):
    fail_on: Severity = "warning"
    policy: dict[str, Literal["error", "warning", "info", "off"]] = {}


class Ack(Struct, frozen=True):
    by: Literal["anyone", "person"] = "anyone"


class Adr(Struct, frozen=True):
    folders: tuple[str, ...] = ()


class Analysis(Struct, frozen=True, rename="camel"):
    exclude_patterns: tuple[str, ...] = ()


class Config(Struct, frozen=True, rename="camel"):
    openspec_path: str = "openspec"
    gate: Gate = Gate()
    ack: Ack = Ack()
    adr: Adr = Adr()
    analysis: Analysis = Analysis()


def parse(text: str, path: str) -> Config:
    return msgspec.convert(documents.load_json(text, path, "config"), Config)


def from_blob(blob: Blob | None, cache: Cache) -> Config:
    if blob is None:
        return Config()
    return cache.remember(
        "config", blob.oid, Config, lambda: parse(documents.read_text(blob), blob.path)
    )


def folders_on_disk(repo: Repository) -> list[str]:
    """The folders, from the root down to the user's, that hold a config, tracked or not."""
    names = repo.prefix.split("/") if repo.prefix else []
    folders = ("/".join(names[:depth]) for depth in range(len(names) + 1))
    return [each for each in folders if os.path.isfile(os.path.join(repo.root, each, PATH))]


def from_file(path: str) -> Config:
    with open(path, "rb") as file:
        return parse(documents.decode(file.read(), path), path)
