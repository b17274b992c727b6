import pytest

from openlore_gov.foundation.errors import FileError
from openlore_gov.specs.links import LinksFile


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("files:\n  - '::name'\n", "links.yaml:2: a target needs a path"),
        ("requirements:\n  [A, B]: a.py\n", "links.yaml:2: expected `Requirement name"),
        ("requirements:\n  A: a.py\n  A: b.py\n", "links.yaml:3: 'A' stands twice"),
    ],
)
def test_a_faulty_links_file_is_named_with_its_line(text, message):
    with pytest.raises(FileError, match=message):
        LinksFile(text, "links.yaml").references()
