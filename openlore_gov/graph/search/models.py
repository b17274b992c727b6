"""Embedding models: one behind an OpenAI-compatible server, or a local ONNX one."""

import functools
import os
import urllib.parse
from typing import Any, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from openlore_gov.foundation.config import Embedding
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.llm.endpoints import is_on_this_machine
from openlore_gov.foundation.redaction import redact

Vectors = NDArray[np.float32]

DEFAULT_LOCAL = "Xenova/all-MiniLM-L6-v2"
_LOCAL_FILES = ("tokenizer.json", "onnx/model.onnx")
_LOCAL_TOKENS = 128
_TIMEOUT = 30


class EmbeddingError(OpenloreError):
    pass


class Model(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def batch(self) -> int: ...
    def embed(self, texts: list[str]) -> Vectors: ...
    def __hash__(self) -> int: ...


def chosen(settings: Embedding, *, is_tracked: bool) -> Model | None:
    """The model that the environment names, or else the config's. None if neither names one.

    A key is sent only to the server that is configured in the same place.
    """
    environment = os.environ
    name = environment.get("EMBED_MODEL") or settings.model
    if url := environment.get("EMBED_BASE_URL"):
        key = environment.get("EMBED_API_KEY", "")
        skips_tls_check = environment.get("EMBED_SKIP_SSL_VERIFY", "").lower() in ("1", "true")
    elif (environment.get("EMBED_PROVIDER") or settings.provider).lower() == "local":
        return _Local(name or DEFAULT_LOCAL)
    elif url := settings.base_url:
        key = settings.api_key
        skips_tls_check = settings.skip_ssl_verify
        if is_tracked and not is_on_this_machine(url):
            raise EmbeddingError(
                "a tracked config cannot send your queries to another machine. "
                f"To use it, set EMBED_BASE_URL={url}"
            )
    else:
        return None
    if not (key.isascii() and key.strip().isprintable()):
        raise EmbeddingError("the embedding server's key has characters that HTTP cannot send")
    if _split_url(url).scheme not in ("http", "https") or not _split_url(url).netloc or not name:
        raise EmbeddingError("embeddings need an http or https EMBED_BASE_URL, and EMBED_MODEL")
    return _Remote(
        url.rstrip("/") + "/embeddings", name, key.strip(), skips_tls_check, settings.batch_size
    )


def _split_url(url: str) -> urllib.parse.SplitResult:
    try:
        return urllib.parse.urlsplit(url)
    except ValueError as error:
        raise EmbeddingError(f"the embedding server's address is not valid: {error}") from None


class _Item(Struct):
    embedding: list[float]
    index: int = 0


class _Reply(Struct):
    data: list[_Item]


class _Remote(Struct, frozen=True):
    url: str
    model: str
    key: str
    skips_tls_check: bool
    batch: int

    @property
    def name(self) -> str:
        return f"{self.model} at {self.url}"

    def embed(self, texts: list[str]) -> Vectors:
        from openlore_gov.foundation.llm import errors, records, transport

        endpoint = records.Endpoint(
            self.url,
            self.key,
            "EMBED_API_KEY",
            "EMBED_BASE_URL",
            checks_tls=not self.skips_tls_check,
        )
        request = records.Request(self.model, "", "", None, 0, _TIMEOUT)
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        body = {"input": [redact(each) for each in texts], "model": self.model}
        try:
            items = transport.post(endpoint, request, "", headers, body, _Reply).data
        except errors.ModelError as error:
            cause, _, advice = str(error).rpartition(". ")
            # Other advice names flags and settings that apply only to language models.
            message = str(error) if "EMBED_" in advice or not cause else cause
            raise EmbeddingError(f"the embedding server failed: {message}") from None
        if len(items) != len(texts) or len({len(each.embedding) for each in items} - {0}) != 1:
            raise EmbeddingError("the embedding server did not give one vector for each text")
        items.sort(key=lambda item: item.index)
        return np.array([item.embedding for item in items], np.float32)


class _Local(Struct, frozen=True):
    """A sentence model on the Hugging Face Hub or in a folder. Its tokens are averaged."""

    name: str
    batch: int = 32

    def embed(self, texts: list[str]) -> Vectors:
        tokenizer, session = _load(self.name)
        encoded = tokenizer.encode_batch(texts)
        ids = np.array([each.ids for each in encoded], np.int64)
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})
        pooled: Vectors = (states[0] * mask[..., None]).sum(axis=1).astype(np.float32)
        return pooled


@functools.cache
def _load(name: str) -> tuple[Any, Any]:
    try:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Padding, Tokenizer, Truncation
    except ImportError:
        raise EmbeddingError("a local model needs: pip install 'openlore-gov[local]'") from None
    find = os.path.join if os.path.isdir(name) else hf_hub_download
    try:
        tokenizer_file, weights = (find(name, each) for each in _LOCAL_FILES)
        tokenizer = Tokenizer.from_file(tokenizer_file)
        session = onnxruntime.InferenceSession(weights)
    except Exception as error:  # Each library has errors of its own.
        raise EmbeddingError(f"the model {name} cannot be loaded: {error}") from None
    tokenizer.truncation, tokenizer.padding = Truncation(_LOCAL_TOKENS), Padding()
    return tokenizer.compile(), session
