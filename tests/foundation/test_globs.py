import pytest

from openlore_gov.foundation import globs


@pytest.mark.parametrize(
    ("pattern", "path", "is_match"),
    [
        ("*a" * 30 + "b", "a" * 90, False),
        ("*a" * 30 + "b", "a" * 90 + "b", True),
        ("**/a/" * 20 + "b", "a/" * 60 + "c", False),
        ("{a,*}" * 40 + "b", "a" * 60, False),
        ("**/{a,b}/?/*-*-*.{py,ts}", "x/y/b/c/1-2-3.ts", True),
        ("**/{a,b}/?/*-*-*.{py,ts}", "x/y/b/c/1-2/-3.ts", False),
    ],
)
def test_many_wildcards_are_matched_without_trying_every_way(pattern, path, is_match):
    assert globs.matches(pattern, path) == is_match
