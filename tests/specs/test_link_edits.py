import pytest

from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import link_edits, yaml_edits
from openlore_gov.specs.records import Link


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "requirements:\n  R:\n    - b.py\n"),
        ("# Why", "# Why\nrequirements:\n  R:\n    - b.py\n"),
        ("requirements: # Later\n", "requirements: # Later\n  R:\n    - b.py\n"),
        ("requirements: {}\n", "requirements: {R: [b.py]}\n"),
        ("{files: [a.py]}", "{files: [a.py], requirements: {R: [b.py]}}"),
        ("requirements:\n  r: a.py\n", "requirements:\n  r: [a.py, b.py]\n"),
        ("requirements:\n  R: [a.py] # Why\n", "requirements:\n  R: [a.py, b.py] # Why\n"),
        ("requirements:\n  R: [./b.py]\n", "requirements:\n  R: [./b.py]\n"),
        (
            "requirements:\n  R:\n  - a.py\n\n# End\n",
            "requirements:\n  R:\n  - a.py\n  - b.py\n\n# End\n",
        ),
        (
            "requirements:\n    A:\nfiles: []",
            "requirements:\n    A:\n    R:\n      - b.py\nfiles: []",
        ),
        (
            "\ufefffiles:\r\n- a.py",
            "\ufefffiles:\r\n- a.py\r\nrequirements:\r\n  R:\r\n    - b.py\r\n",
        ),
    ],
)
def test_adding_a_link_only_inserts_text(before, after):
    assert link_edits.add(before, "links.yaml", [("linked", "R", "b.py")]) == after


def test_many_links_are_added_in_one_edit():
    before = "requirements:\r  R:\r  - a\rrejected: {N: [c, d]}\r"
    links = [
        ("linked", "N", "c"),
        ("linked", "r", "b"),
        ("linked", "n", "e"),
        ("advisory", "", "b"),
    ]
    assert link_edits.add(before, "links.yaml", links) == (
        "requirements:\r  R:\r  - a\r  - b\r  N:\r    - c\r    - e\r"
        "rejected: {N: [d]}\radvisory:\r  - b\r"
    )


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: link_edits.add(text, "links.yaml", [("linked", "S", "b.py")]),
        lambda text: link_edits.remove_requirement(text, "links.yaml", "R"),
    ],
)
def test_no_edit_goes_through_an_alias(edit):
    with pytest.raises(FileError, match=r"links\.yaml:2: an alias"):
        edit("requirements:\n  R: &a [a.py]\n  S: *a\n")


def link_to(written, path="a.py", symbol="", line=1):
    return Link("auth", "R", path, symbol, False, "links.yaml", line, written)


@pytest.mark.parametrize("empty", ["null", "~"])
def test_a_list_that_is_spelled_null_takes_a_link(empty):
    edited = link_edits.add(f"files: {empty}\n", "links.yaml", [("linked", "", "b.py")])
    assert edited.split() == ["files:", "-", "b.py"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("requirements:\n  R: a.py\n  S: b.py\n", "requirements:\n  S: b.py\n"),
        ("requirements: {R: [a.py], S: [b.py]}\n", "requirements: {R: [], S: [b.py]}\n"),
    ],
)
def test_a_requirements_last_link_takes_only_its_own_lines_along(before, after):
    assert link_edits.remove(before, link_to("a.py")) == after


def test_a_requirement_renamed_to_one_that_has_links_joins_it():
    text = "requirements:\n  R: a.py\n  S: b.py\n"
    joined = link_edits.rename_requirement(text, link_to("a.py"), "s")
    assert joined == "requirements:\n  S: [b.py, a.py]\n"


def test_a_file_marker_is_retargeted_and_its_neighbours_stay():
    text = "# T\r\n> Source files: data.py, a.py, a.pyi\r\nSee a.py.\r\n"
    edited = link_edits.retarget_marker(text, link_to("a.py", line=2), "", "b.py", "")
    assert edited == "# T\r\n> Source files: data.py, b.py, a.pyi\r\nSee a.py.\r\n"


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [("files: {a: b}\n", ["files"], "a list"), ("adr: [a]\n", ["adr", "files"], "`key: value`")],
)
def test_an_item_is_not_added_to_the_wrong_kind_of_node(text, keys, message):
    with pytest.raises(FileError, match=f"f.yaml:1: expected {message}"):
        yaml_edits.add_item(text, "f.yaml", keys, "b.py", "b.py".__eq__)
