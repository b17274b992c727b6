"""The names by which a hook manager can be told to skip the gate, as in `SKIP=name git commit`."""

import glob
import os
import re
import tomllib
from collections.abc import Iterator

from openlore_gov.foundation import documents
from openlore_gov.foundation.git import folders

_CONFIGS = re.compile(
    r"\.?lefthook(?:-local)?\.(?:ya?ml|toml|jsonc?)|\.pre-commit-config\.ya?ml|prek\.toml"
    r"|\.overcommit\.yml"
)
_LABEL_KEYS = ("id", "alias", "name", "tags")


def includes_gate(skip_list: str, folder: str) -> bool:
    """Whether a list of jobs to skip names, or may name, a job that runs the gate."""
    names = set(re.split(r"[\s,:]+", skip_list.lower())) - {""}
    for name in names:
        # overcommit takes `all`, and prek takes a project's folder. A variable could be anything.
        if "openlore" in name or name in ("all", ".") or re.search(r"[$`*/]", name):
            return True
    root = folders.work_tree(folder)
    if not names or root is None:
        return False
    for place in {root, os.path.join(root, ".config"), folder}:
        for file in _configs_in(place):
            if _config_has(file, names):
                return True
    scripts = glob.glob(os.path.join(glob.escape(root), ".lefthook*", "*", "*"))
    return any(os.path.basename(x).lower() in names and "openlore" in _read(x) for x in scripts)


def _configs_in(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if _CONFIGS.fullmatch(name)]


def _config_has(file: str, names: set[str]) -> bool:
    """Whether the config has a job of the gate, written by hand, under one of these names."""
    text = _read(file)
    if "openlore" not in text or not any(name in text.lower() for name in names):
        return False
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        is_toml = file.endswith(".toml")
        settings = tomllib.loads(text) if is_toml else YAML(typ="safe", pure=True).load(text)
    except (YAMLError, ValueError):  # Any of its jobs may be the gate.
        return True
    return any(str(label).lower() in names for label in _labels(settings))


def _labels(value: object) -> Iterator[object]:
    """The keys, names and tags of every part of a config that holds a mention of the gate."""
    if "openlore" not in str(value):
        return
    if isinstance(value, list):
        for item in value:
            yield from _labels(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in _LABEL_KEYS:
                yield from item if isinstance(item, list) else str(item).split()
            elif "openlore" in str(item):
                yield key
                yield from _labels(item)


def _read(file: str) -> str:
    data = documents.read_if_there(file) if os.path.isfile(file) else b""
    return data.decode("utf-8-sig", "replace")
