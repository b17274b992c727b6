"""Reading and writing the files that users keep: text, YAML and JSON."""

import contextlib
import json
import os
import shutil
import stat
import tempfile
import time
from typing import TYPE_CHECKING, Any

from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob

if TYPE_CHECKING:
    from ruamel.yaml.nodes import Node

MAX_BYTES = 1024 * 1024
_RETRY_PAUSES = (0.01, 0.05, 0.2, 0.5)  # In seconds.


def read_text(blob: Blob) -> str:
    if blob.size() > MAX_BYTES:
        raise FileError(blob.path, 1, f"this is over the limit of {MAX_BYTES >> 20} MiB. Split it")
    return decode(blob.read(), blob.path)


def decode(data: bytes, path: str) -> str:
    """Decode UTF-8, dropping any byte order mark and converting every line ending to LF."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        # The position counts from the end of any byte order mark, which `error.object` lacks.
        line = len(error.object[: error.start + 1].splitlines())
        raise FileError(path, line, "this is not UTF-8. Save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def compose_yaml(text: str, path: str, first_line: int = 1) -> "Node | None":
    """Parse YAML into nodes, which keep their positions and leave `404` and `No` as text."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    reader = YAML(typ="safe", pure=True)
    reader.composer.warn_double_anchors = False  # YAML allows them.
    try:
        node: Node | None = reader.compose(text)
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        if getattr(error, "context", "") in ("while parsing a block mapping", None):
            mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).split("\n")[0]
        line = first_line + (mark.line if mark else 0)
        raise FileError(path, line, f"invalid YAML: {problem}") from None
    return node


def load_json(text: str, path: str, schema: str) -> Any:
    """Parse JSON, and validate it against one of the published schemas.

    The value of an enum may be in any letter case, and is returned in lower case.
    """
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(path, error.lineno, f"invalid JSON: {error.msg}") from None
    except RecursionError:
        raise FileError(path, 1, "invalid JSON: it is nested too deeply") from None
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    validator = Draft202012Validator(load_schema(schema))
    for violation in list(validator.iter_errors(value)):
        if violation.validator == "enum":
            normalised = str(violation.instance).strip().lower()
            if normalised in violation.validator_value:
                _set_nested(value, list(violation.absolute_path), normalised)
    if fault := best_match(validator.iter_errors(value)):
        keys = [str(key) for key in fault.absolute_path]
        where = f"{'.'.join(keys)}: " if keys else ""
        if fault.validator == "additionalProperties":
            known = fault.schema["properties"]
            keys.append(next(key for key in fault.instance if key not in known))
            problem = f"unknown key {keys[-1]!r}; the keys are {', '.join(known)}"
        else:
            problem = fault.message
        raise FileError(path, _line_of(text, keys), where + problem)
    return value


def load_schema(name: str) -> dict[str, Any]:
    with open(
        os.path.join(os.path.dirname(__file__), "..", "schemas", f"{name}.json"), "rb"
    ) as file:
        schema: dict[str, Any] = json.load(file)
    return schema


def _set_nested(document: Any, keys: list[str | int], value: str) -> None:
    for key in keys[:-1]:
        document = document[key]
    document[keys[-1]] = value


def _line_of(text: str, keys: list[str]) -> int:
    """Estimate the line of a nested key, by searching the text for each key in turn."""
    position = 0
    for key in keys:
        position = max(position, text.find(json.dumps(key, ensure_ascii=False), position))
    return text.count("\n", 0, position) + 1


def read_if_there(path: str) -> bytes:
    """Return a file's bytes, which are empty if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def back_up(path: str) -> str:
    """Back up a file under a new name beside it, and return the path of the backup."""
    copy = f"{path}.{time.strftime('%Y%m%d-%H%M%S')}.bak"
    while os.path.lexists(copy):
        copy += ".bak"
    return shutil.copy2(path, copy)


def write_if_changed(path: str, data: bytes) -> None:
    if read_if_there(path) != data:
        write_atomically(path, data)


def write_atomically(path: str, data: bytes, *, executable: bool = False) -> None:
    """Replace a file whole or not at all, keeping its permissions and any link that leads to it."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device must stay one.
            with open(path, "wb") as file:
                file.write(data)
        else:
            _replace(os.path.realpath(path), data, executable)
    except OSError as error:
        error.filename = path  # It may name the temporary file, which is gone.
        raise


def _replace(path: str, data: bytes, executable: bool) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    mode = stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else 0o644
    with tempfile.TemporaryDirectory(dir=os.path.dirname(path), prefix=".openlore-") as folder:
        # If this process is killed, the file stays behind. Git never adds one with this name.
        temporary = os.path.join(folder, ".git")
        with open(temporary, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.chmod(temporary, mode | 0o111 if executable else mode)
        move_into_place(temporary, path)


def move_into_place(temporary: str, path: str) -> None:
    """Rename a finished temporary file over `path`.

    Windows refuses to replace a file while another process reads it, so this retries briefly.
    """
    for pause in _RETRY_PAUSES:
        with contextlib.suppress(PermissionError):
            return os.replace(temporary, path)
        time.sleep(pause)
    return os.replace(temporary, path)
