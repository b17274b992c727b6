import pytest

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
    assert link_edits.add(before, "links.yaml", "R", "b.py") == after
