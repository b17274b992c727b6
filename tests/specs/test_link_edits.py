import pytest

from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import link_edits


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
