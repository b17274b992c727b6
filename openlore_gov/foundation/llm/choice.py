"""Which provider and model to ask: flags first, then the environment, then the config."""

import functools
import os
import posixpath
import re
import shutil

from openlore_gov.foundation import config
from openlore_gov.foundation.config import Config, Generation
from openlore_gov.foundation.llm import endpoints
from openlore_gov.foundation.llm.errors import ModelError, NoModelError
from openlore_gov.foundation.llm.model import Model
from openlore_gov.foundation.llm.providers import PROVIDERS, Program, Server
from openlore_gov.foundation.llm.records import Options
from openlore_gov.foundation.workspace import Workspace

_NO_FLAGS = Options()
# A reply is not streamed, and a long one takes minutes.
_TIMEOUT_MS = 300_000
_MAX_TIMEOUT_MS = 86_400_000
_FOUND_BY_KEY = ("anthropic", "gemini", "openai-compat", "openai")
# The npm tool's `init` writes this into every config, whatever the provider.
_NPM_MODEL = "claude-sonnet-4-6"


def for_project(
    workspace: Workspace, root: str, options: Options = _NO_FLAGS, given: Config | None = None
) -> Model:
    """Return the model that the project's config names, or the config `given` with `--config`.

    Only a config that git ignores is trusted as the user's own. Any other may have come with the
    repository.
    """
    if given is not None:
        return connect(given, options, is_tracked=False)
    repo = workspace.repo
    is_ignored = repo.is_ignored(posixpath.join(root, config.PATH))
    return connect(config.on_disk(repo, root, workspace.cache), options, is_tracked=not is_ignored)


def connect(settings: Config, options: Options = _NO_FLAGS, *, is_tracked: bool) -> Model:
    """Choose a provider and a model, without sending any request.

    `is_tracked` says that `settings` came with the repository, and so may be a stranger's.
    """
    generation = settings.generation
    name = _provider(generation, options)
    provider = PROVIDERS[name]
    model = options.model or os.environ.get("OPENLORE_MODEL") or _configured_model(generation, name)
    seconds = min(options.timeout_ms or generation.timeout or _TIMEOUT_MS, _MAX_TIMEOUT_MS) / 1000
    if isinstance(provider, Program):
        if not re.fullmatch(r"(\w[\w.:/@\[\]=,-]*)?", model):  # It becomes an argument.
            raise ModelError(f"{model!r} is not a model's name. Set OPENLORE_MODEL")
        run = functools.partial(provider.complete, _executable(name, provider))
        return Model(name, model, run, seconds)
    endpoint = endpoints.resolve(name, provider, settings, options, is_tracked=is_tracked)
    return Model(
        name,
        model or provider.model,
        functools.partial(provider.complete, endpoint),
        seconds,
        enforces_schema=not generation.disable_response_format,
        shows_schema=provider.is_generic,
    )


def _provider(generation: Generation, options: Options) -> str:
    if name := os.environ.get("OPENLORE_PROVIDER") or generation.provider:
        if name not in PROVIDERS:
            raise NoModelError(
                f"there is no provider {name!r}. "
                f"Set OPENLORE_PROVIDER or generation.provider to one of {', '.join(PROVIDERS)}"
            )
        return name
    for name in _FOUND_BY_KEY:
        if isinstance(server := PROVIDERS[name], Server) and endpoints.key_of(server):
            return name
    if options.api_base or os.environ.get("OPENAI_COMPAT_BASE_URL"):
        return "openai-compat"
    programs = ", ".join(
        name for name, provider in PROVIDERS.items() if isinstance(provider, Program)
    )
    raise NoModelError(
        "no model is set up. Set ANTHROPIC_API_KEY, GEMINI_API_KEY or OPENAI_API_KEY; "
        "or OPENAI_COMPAT_BASE_URL and OPENLORE_MODEL for a server of your own; "
        f"or OPENLORE_PROVIDER to an agent that you are signed in to ({programs})"
    )


def _configured_model(generation: Generation, name: str) -> str:
    """The config's model, unless it was meant for another provider."""
    if generation.provider not in ("", name):
        return ""
    provider = PROVIDERS[name]
    is_gateway = isinstance(provider, Server) and provider.is_generic and generation.provider
    if name == "claude-code":
        return generation.model if generation.model.startswith("claude-") else ""
    return "" if generation.model == _NPM_MODEL and not is_gateway else generation.model


def _executable(name: str, program: Program) -> str:
    command = os.environ.get(program.variable, "")
    if command in ("", "1"):  # Gemini CLI marks its own shells with GEMINI_CLI=1.
        command = program.command
    if path := shutil.which(command):
        return os.path.abspath(path)
    raise NoModelError(
        f"{name} needs the program {command}. Install it, or set {program.variable} to its path"
    )
