"""Requirements in Chinese, Japanese, Korean, Russian and French."""

# ruff: noqa: RUF001

import unicodedata

import numpy as np
import pytest

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import grounds, suggestions
from openlore_gov.drift.contradictions import quantities
from openlore_gov.drift.findings import ClauseEdit
from openlore_gov.foundation.wording import shortened
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph.search import models
from openlore_gov.interfaces.reports.markdown import words
from openlore_gov.specs import acks, clauses, quotations, stated_names, wording
from openlore_gov.specs.clauses import Clause
from tests.repo import SPEC, spec


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("密码最长\n为72字节。超过则拒绝！", ["密码最长为72字节。", "超过则拒绝！"]),
        ("「失敗。再試行」と表示する。次へ", ["「失敗。再試行」と表示する。", "次へ"]),
        ("암호는\n짧다. 거부한다.", ["암호는 짧다.", "거부한다."]),
        ("Пароль длинный. Иначе отказ.", ["Пароль длинный.", "Иначе отказ."]),
        ("Il expire, p. ex. à midi. Échec sinon.", ["Il expire, p. ex. à midi.", "Échec sinon."]),
    ],
)
def test_sentences_end_in_any_script(text, sentences):
    assert [x.text for x in clauses.split(list(enumerate(text.split("\n"))), {})] == sentences


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("会话在30分钟后过期，然后删除", "会话\n在 ３０ 分\n钟后过期,然后\n删除。", True),
        ("显示「密码太长」", "显示「密码\n太长」", True),
        ("显示「密码太长。」", "显示「密码太长」", False),
        ("系统必须保存记录", "系统必须保留记录", False),
        ("不得不保存", "不得保存", False),
        ("每天天亮时", "每天亮时", False),
        ("保存する", "保存しない", False),
        ("최대 3회", "최소 3회", False),
        ("至多1.5秒", "至多15秒", False),
    ],
)
def test_one_character_changes_the_meaning_and_wrapping_does_not(old, new, is_same):
    assert wording.says_the_same(old, new) == is_same


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("传入--dry-run时调用/api/v1/orders接口", ["--dry-run", "/api/v1/orders"]),
        ("「max_items」と『パスワードが長すぎます』", ["max_items", "パスワードが長すぎます"]),
        ("ｒｅｔｒｙ＿ｌｉｍｉｔ를 읽는다", ["retry_limit"]),
        ("写入`文档/报告.md`", ["文档/报告.md"]),
        ("Le champ « user.name » existe", ["user.name"]),
        ("系统不得接受`--force`，但返回`rate_limited`", ["rate_limited"]),
        ("系统MUST NOT接受`--force`", []),
        ("`--force`を受け付けない", []),
        ("旧的`--force`已移除", []),
    ],
)
def test_names_are_stated_without_spaces_around_them(text, names):
    assert [x.name.text for x in stated_names.expected("", [Clause(1, text)])] == names


@pytest.mark.parametrize(
    ("text", "value", "is_stated"),
    [
        ("会话在３０分钟后过期", 1800, True),
        ("有効期限は2時間", 7200, True),
        ("上限は１，０００件", 1000, True),
        ("端口为100，200", 100200, False),
        ("最多重试三次", 3, True),
        ("保留二十五天", 25 * 86400, True),
        ("最多3万条", 30000, True),
        ("５０％を超える", 0.5, True),
        ("第三次十分重要", 3, False),
        ("第三次十分重要", 10, False),
        ("au plus 5 mètres", 300, False),
    ],
)
def test_numbers_are_read_with_their_units(text, value, is_stated):
    assert any(x.equals(value) for x in quantities.find(text)) == is_stated


def test_a_quotation_needs_no_spaces():
    text = "密码的长度\n不得超过 72 字节。"
    assert quotations.is_in("长度不得超过７２字节", text)
    assert not quotations.is_in("长度不得超过7字节", text)
    assert grounds.says_something("长度不得超过72字节")
    assert not grounds.says_something("系统必须")


def test_text_with_no_spaces_is_clipped_and_not_dropped():
    assert shortened("密码的长度不得超过七十二字节", 8, "...") == "密码的长度..."
    assert shortened("A password is short", 15, "...") == "A password..."


def test_a_report_marks_only_the_characters_that_were_edited():
    shown = words.edited(ClauseEdit("系统必须保存记录，最多30天。", "系统必须删除记录，最多30天。"))
    assert shown == "“系统必须 <del>保存</del> <ins><b>删除</b></ins> 记录，最多30天。”"


def test_an_acknowledgement_is_found_by_its_name_and_by_its_earlier_one():
    assert acks.slugs("密码 长度", unicodedata.normalize("NFD", "été.py")) == "密码-长度.été-py."
    assert acks.slugs("密" * 50) == "密" * 10 + "."
    ending = f"a-py.{acks._state({})}-0123456789.json"
    names = [f"密码.{ending}", ending, f"会话.{ending}"]
    assert list(acks.names_for(names, "密码", {"a.py"}, {})) == names[:2]


# A requirement, a line of code, that line after an edit, and what the finding then says.
BREAKS = [
    ("session_timeout为３０分钟。", "SESSION_TIMEOUT = 1800", "SESSION_TIMEOUT = 3600",
     "30分钟 60分钟"),
    ("登录失败五次后锁定账户。", "# 锁定账户\nLIMIT = 5", "# 锁定账户\nLIMIT = 9",
     "五 9"),
    ("「在庫が足りません」と表示する。", 'E = "在庫が足りません"', 'E = "売り切れです"',
     "在庫が足りません"),
    ("传入--dry-run时不写文件。", 'add("--dry-run")', 'add("--preview")', "--dry-run"),
    ("导出formats为`csv`、`json`或`xml`。", 'FORMATS = ["csv", "json", "xml"]',
     'FORMATS = ["csv", "json"]', "xml"),
    ("audit_logs默认开启。", "AUDIT_LOGS = True", "AUDIT_LOGS = False", "开启"),
]  # fmt: skip


def test_edits_contradict_what_such_requirements_state(repo):
    cases = dict(zip("BCDEFG", BREAKS, strict=True))
    repo.write({SPEC: spec(**{name: case[0] for name, case in cases.items()})})
    repo.write({f"{name}.py": f"{case[1]}\n" for name, case in cases.items()}).commit()
    repo.write({f"{name}.py": f"{case[2]}\n" for name, case in cases.items()}).stage()
    findings = [x for x in repo.verdict(staged=True).findings if x.kind == "contradiction"]
    assert sorted((x.requirement, x.path) for x in findings) == [(x, f"{x}.py") for x in cases]
    for finding in findings:
        assert all(word in finding.message for word in cases[finding.requirement][3].split())


def test_link_finds_names_and_messages_that_such_requirements_quote(repo):
    code = {
        "a.py": "def issue_cookie(token):\n    return token\n",
        "b.py": 'def reserve(item):\n    raise ValueError("在庫が足りません")\n',
    }
    stated = spec(A="登录后由issue_cookie签发凭证。", B="「在庫が足りません」と表示する。")
    repo.write({SPEC: stated, **code}).commit()
    with Workspace(str(repo.path)) as workspace:
        found = suggestions.suggest(WorkTreeAnalysis(workspace))
    shown = {(x.requirement, x.symbol): x.evidence for x in found}
    assert "names `issue_cookie`" in shown["A", "issue_cookie"]
    assert "both have `在庫が足りません`" in shown["B", "reserve"]


class Bilingual:
    """A model that knows one word in two languages."""

    name, batch = "bilingual", 8

    def embed(self, texts):
        return np.array([[1, 0] if "密码" in x or "password" in x else [0, 1] for x in texts], "f")


def test_a_model_reorders_the_links_of_such_a_requirement_and_raises_no_score(repo, monkeypatch):
    code = "def address(user):\n    check(user)\n\n\ndef password(user):\n    check(user)\n"
    repo.write({SPEC: spec(B="check检查user的密码。"), "a.py": code}).commit()

    def scores():
        with Workspace(str(repo.path)) as workspace:
            found = suggestions.suggest(WorkTreeAnalysis(workspace))
        return {x.symbol: x.score for x in found if x.requirement and x.symbol}

    by_words = scores()
    monkeypatch.setattr(models, "chosen", lambda *_, **__: Bilingual())
    with_model = scores()
    assert by_words["address"] == by_words["password"]
    assert with_model.get("address", 0) < with_model["password"] <= by_words["password"]


def test_a_step_needs_no_space_after_its_keyword():
    lines = ["", "- **WHEN**用户登录", "- **AND**密码错误", "- **THEN**拒绝", "- もし失敗したら"]
    steps = clauses.split(list(enumerate(lines)), {0: "登录"})
    assert [step.is_condition for step in steps] == [True, True, False, True]
