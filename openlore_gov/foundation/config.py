"""`.openlore/config.json`. Every key is optional, and so is the file."""

import os
from typing import Literal

import msgspec
from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import Cache, digest
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.foundation.git.snapshots import Blob

FOLDER = ".openlore"
PATH = f"{FOLDER}/config.json"
FORMER_FOLDER = ".spec-gen"  # From when the npm tool openlore had that name.

Severity = Literal["error", "warning", "info"]
GuardMode = Literal["off", "assist", "enforce"]
LearningMode = Literal["off", "proposal", "automatic"]


class Gate(Struct, frozen=True, rename="camel"):
    fail_on: Severity = "warning"
    policy: dict[str, Literal["error", "warning", "info", "off"]] = {}
    model_blocks: bool = False


class Ack(Struct, frozen=True):
    by: Literal["anyone", "person"] = "anyone"


class Specs(Struct, frozen=True):
    edit: Literal["auto", "changes", "directly"] = "auto"
    store: str = ""  # The path of an OpenSpec store's checkout.
    files: dict[str, tuple[str, ...]] = {}  # Globs, by the name of a format.
    history: tuple[str, ...] = ()  # Globs of spec ids or paths.


class Adr(Struct, frozen=True):
    folders: tuple[str, ...] = ()


class Agents(Struct, frozen=True, rename="camel"):
    review_edits: bool = True
    review_turns: bool = True


class Analysis(Struct, frozen=True, rename="camel"):
    exclude_patterns: tuple[str, ...] = ()
    include_patterns: tuple[str, ...] = ()
    max_files: int = 100_000


class Decisions(Struct, frozen=True, rename="camel"):
    require_for: tuple[str, ...] = ()
    architecture: Literal["off", "ask", "require"] = "ask"
    agent_approval: bool = False
    consolidate: bool = False


class Embedding(Struct, frozen=True, rename="camel"):
    provider: str = "remote"
    base_url: str = ""
    model: str = ""
    api_key: str = ""
    batch_size: int = 64
    skip_ssl_verify: bool = False


class Generation(Struct, frozen=True, rename="camel"):
    provider: str = ""
    model: str = ""
    domains: Literal["auto"] | tuple[str, ...] = "auto"
    openai_compat_base_url: str = ""
    skip_ssl_verify: bool = False
    disable_response_format: bool = False
    timeout: float = 0  # Milliseconds. Here and below, 0 means that it is not set.
    chunk_max_chars: int = 0

    @property
    def max_characters(self) -> int:
        """The maximum number of characters of source in one request."""
        return self.chunk_max_chars or 30_000


class Guard(Struct, frozen=True):
    mode: GuardMode = "assist"


class Learnings(Struct, frozen=True, rename="camel"):
    mode: LearningMode = "proposal"
    owners: tuple[str, ...] = ()
    budget: int = 4000  # Characters.
    retention_days: int = 30


class Llm(Struct, frozen=True, rename="camel"):
    api_base: str = ""
    ssl_verify: bool = True


class Sync(Struct, frozen=True, rename="camel"):
    on_push: bool = False


class Trust(Struct, frozen=True, rename="camel"):
    allowed_signers: str | None = None


class Config(Struct, frozen=True, rename="camel"):
    openspec_path: str = "openspec"
    gate: Gate = Gate()
    ack: Ack = Ack()
    specs: Specs = Specs()
    adr: Adr = Adr()
    agents: Agents = Agents()
    analysis: Analysis = Analysis()
    decisions: Decisions = Decisions()
    embedding: Embedding = Embedding()
    generation: Generation = Generation()
    guard: Guard = Guard()
    learnings: Learnings = Learnings()
    llm: Llm = Llm()
    sync: Sync = Sync()
    trust: Trust = Trust()

    @property
    def policy(self) -> "Config":
        """A copy with only the settings that decide what is judged and what blocks."""
        path = os.path.normpath(self.openspec_path)
        return msgspec.structs.replace(
            self,
            openspec_path=path,
            agents=Agents(),
            decisions=msgspec.structs.replace(self.decisions, consolidate=False),
            embedding=Embedding(),
            generation=Generation(),
            learnings=Learnings(self.learnings.mode, self.learnings.owners),
            llm=Llm(),
            sync=Sync(),
            analysis=Analysis(self.analysis.exclude_patterns),
        )


def parse(text: str, path: str) -> Config:
    return msgspec.convert(documents.load_json(text, path, "config"), Config, strict=False)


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
    return [folder for folder in folders if os.path.isfile(os.path.join(repo.root, folder, PATH))]


def on_disk(repo: Repository, root: str, cache: Cache) -> Config:
    """Read a project's config from the work tree.

    Use this for settings about how this clone behaves. A verdict must use the config in the
    snapshot that it judges.
    """
    path = os.path.join(root, PATH)
    data = documents.read_if_there(repo.path(path))
    if not data:
        return Config()
    return cache.remember(
        "config", digest(data), Config, lambda: parse(documents.decode(data, path), path)
    )


def nearest_on_disk(repo: Repository, cache: Cache) -> Config:
    """The work tree's config of the project that the user is in."""
    return on_disk(repo, max(folders_on_disk(repo), key=len, default=""), cache)


def from_file(path: str) -> Config:
    with open(path, "rb") as file:
        return parse(documents.decode(file.read(), path), path)
