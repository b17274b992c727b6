import pytest

# ruff: noqa: RUF001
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


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("重试次数由maxRetries决定", "重试 试次 次数 数由 max retries 决定"),
        ("ﾊﾟｽは７２バイト", "パス は 72 バイ イト"),
        ("max_age를 넘으면", "max age 를 넘으 으면"),
        ("Résumé CAFÉ e\u0301tatÉchec", "résumé café état échec"),
        ("ПарольПользователя", "пароль пользователя"),
    ],
)
def test_words_are_split_in_any_script(text, parts):
    assert terms.parts_of(text) == parts.split()


def test_a_name_in_cjk_text_has_the_terms_that_it_has_in_code():
    in_code = terms.of_code(["x-api-key"]).keys()
    assert in_code <= terms.with_phrases(["请求头x-api-key必须存在"]).keys()
    assert in_code <= terms.with_phrases(["ｘ－ａｐｉ－ｋｅｙを送る"]).keys()
    assert terms.identifiers("修改parse_url的行为") == ["修改parse_url的行为", "parse_url"]


def test_cjk_words_match_by_bigrams_and_not_by_letters():
    assert terms.stems("支付请求") & terms.stems("处理支付")
    assert not terms.stems("支付") & terms.stems("支持付款")
    assert not terms.stems("保存している") & terms.stems("削除している")
    assert terms.query("锁").keys() & terms.term_counts("账户锁定").keys()
