import os
from pathlib import Path

import pytest

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError


@pytest.mark.parametrize(
    "command",
    ["drift --output", "export --output", "digest --output", "view --export", "ci --junit"],
)
def test_a_folder_or_a_dash_is_refused_as_a_file_to_write(shop, command):
    assert "shop is a folder" in shop.sh(f"openlore {command} shop", code=2)
    assert "not standard output" in shop.sh(f"openlore {command} -", code=2)


def test_a_pipe_is_written_to_and_not_replaced(shop):
    shop.sh("mkfifo pipe; cat pipe >read & openlore digest --output pipe; wait; test -p pipe")
    assert "Lockout" in shop.read("read")


def test_a_failed_write_names_the_file_that_was_asked_for(shop):
    assert "run: README.md/x/y: " in shop.sh("openlore digest --output README.md/x/y", code=2)


def test_a_file_that_stays_busy_is_left_whole_with_no_temporary_file(tmp_path, monkeypatch):
    def refuse(source, target):
        raise PermissionError(13, "Access is denied", source)

    file = tmp_path / "folder/a.json"
    documents.write_atomically(str(file), b"old")
    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(documents.time, "sleep", lambda seconds: None)
    with pytest.raises(PermissionError) as raised:
        documents.write_atomically(str(file), b"new")
    assert raised.value.filename == str(file)
    assert file.read_bytes() == b"old"
    assert os.listdir(file.parent) == ["a.json"]


def test_a_backup_never_replaces_one_from_the_same_second(tmp_path, monkeypatch):
    monkeypatch.setattr(documents.time, "strftime", lambda pattern: "20260101-120000")
    file, backups = tmp_path / "a.json", []
    for text in ("one", "two", "three"):
        file.write_text(text)
        backups.append(Path(documents.back_up(str(file))))
    assert [backup.read_text() for backup in backups] == ["one", "two", "three"]


def test_json_that_is_nested_too_deeply_is_refused_by_name():
    with pytest.raises(FileError, match=r"a\.json:1: invalid JSON: it is nested too deeply"):
        documents.load_json("[" * 1_000_000, "a.json", "config")


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_a_byte_that_is_not_utf_8_is_reported_on_its_own_line(mark, newline):
    with pytest.raises(FileError, match=r"a\.md:3: this is not UTF-8"):
        documents.decode(mark + newline.join([b"one", b"two", b"\xe9"]), "a.md")
