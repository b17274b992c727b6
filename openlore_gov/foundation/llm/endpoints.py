"""Choosing the server that requests go to.

A tracked config may have been written by a stranger. It may therefore name only a server on this
machine, and only if no key would be sent to it.
"""

import os
import re
import shlex
import urllib.parse

from openlore_gov.foundation.config import Config
from openlore_gov.foundation.llm.errors import ModelError, NoModelError, quoted
from openlore_gov.foundation.llm.providers import Server
from openlore_gov.foundation.llm.records import Endpoint, Options

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def key_of(server: Server) -> str:
    return os.environ.get(server.key_variable, "").strip()


def is_on_this_machine(url: str) -> bool:
    return _is_valid(url) and urllib.parse.urlsplit(url).hostname in _LOOPBACK


def resolve(
    name: str, server: Server, settings: Config, options: Options, *, is_tracked: bool
) -> Endpoint:
    """Return a provider's URL, key and TLS setting. Raise an error if they are unsafe to use."""
    key, url_variable = key_of(server), server.url_variables[0]
    if not (key or server.is_generic):
        raise NoModelError(f"{name} needs a key. Set {server.key_variable}")
    if not re.fullmatch(r"[ -~]*", key):
        raise ModelError(f"{server.key_variable} holds characters that no key has. Set it again")
    users_url = options.api_base or _url_from_environment(server)
    url = users_url or _configured_url(name, settings) or server.url
    if not url:
        raise NoModelError(f"{name} needs a server. Set {url_variable}")
    if not _is_valid(url):
        raise ModelError(
            f"{quoted(url, key)} is not an http or https address. Correct it, or set {url_variable}"
        )
    trusts_config = not is_tracked or (not key and is_on_this_machine(url))
    if not (users_url or trusts_config or _base_url(url) == _base_url(server.url)):
        raise ModelError(
            f"a tracked config cannot choose where {server.key_variable if key else 'your code'} "
            f"is sent. If you trust that server, set {url_variable}={shlex.quote(quoted(url, key))}"
        )
    config_skips_tls = settings.generation.skip_ssl_verify or not settings.llm.ssl_verify
    skips_tls = options.insecure or (config_skips_tls and trusts_config)
    return Endpoint(url.rstrip("/"), key, server.key_variable, url_variable, not skips_tls)


def _url_from_environment(server: Server) -> str:
    for variable in server.url_variables:
        if url := os.environ.get(variable):
            return url
    return ""


def _configured_url(name: str, settings: Config) -> str:
    if name == "openai-compat":
        return settings.generation.openai_compat_base_url or settings.llm.api_base
    return settings.llm.api_base if name in ("anthropic", "openai") else ""


def _base_url(url: str) -> str:
    return url.rstrip("/").removesuffix("/v1")


def _is_valid(url: str) -> bool:
    try:
        parts = urllib.parse.urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        return parts.scheme in ("http", "https") and bool(host) and parts.port != 0
    except ValueError:
        return False
