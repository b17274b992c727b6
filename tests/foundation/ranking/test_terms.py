import pytest

from openlore_gov.foundation.ranking import terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("validating", "validate_token"),
        ("server", "HTTPServer"),
        ("url", "parseURLs"),
        ("lockout", "lock_out"),
        ("log in", "login"),
        ("größe", "maxGröße"),
        ("支付", "处理支付请求"),
        ("when", "when_ready"),
    ],
)
def test_a_word_finds_its_forms(query, text):
    assert terms.query(query).keys() & terms.term_counts(text).keys()
    assert not terms.query(query).keys() & terms.term_counts("something_else").keys()
