import pytest

from openlore_gov.foundation.cache import digest
from openlore_gov.specs.markdown import digest_of_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("- **WHEN** it *runs*,\n  `a.b` stops.", "WHENitrunsa.bstops"),
        ("| a \\| b |\n|---|\n| &amp; |", "a|b&"),
        ("```\n**kept**\n```", "**kept**"),
        # The same paragraph, without and with a definition of its link.
        ("See [limits]", "See[limits]"),
        ("See [limits]\n\n[limits]: limits.md", "Seelimits.mdlimits"),
    ],
)
def test_the_digest_is_of_the_words_without_their_markup(text, words):
    assert digest_of_words(text) == digest(words.encode())
