"""The manual says what the program does."""

import itertools
import re
import shlex
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from openlore_gov.interfaces.cli import cli
from scripts import references

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda x: x.name)


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [each for block in blocks for each in (block, *(block.children or ()))]


def fences(page):
    return [each.content for each in tokens(page) if each.type == "fence"]


def links(page):
    found = (each.attrGet("href") or each.attrGet("src") for each in tokens(page))
    return [each for each in found if each and "://" not in each]


def anchors(page):
    titles = (y.content for x, y in itertools.pairwise(tokens(page)) if x.type == "heading_open")
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles}


def test_the_references_are_current():
    for path, text in references.pages().items():
        assert path.read_text() == text, "Run: python -m scripts.references"


def test_the_readme_lists_every_page():
    assert {*ROOT.glob("docs/*.md")} <= {ROOT / each for each in links(README)}


@each_page
def test_links_lead_somewhere(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_the_commands_and_flags_in_examples_exist(page):
    inline = [each.content for each in tokens(page) if each.type == "code_inline"]
    lines = "\n".join(fences(page) + inline).replace("\\\n", "").splitlines()
    examples = (re.match(r"(?:\$ )?openlore(?:-gov)? ([a-z][^&|:<]*)$", each) for each in lines)
    for example in filter(None, examples if page.name != "from-openlore.md" else ()):
        ctx, words = click.Context(cli), shlex.split(example[1], comments=True)
        while words and isinstance(ctx.command, click.Group) and re.match("[a-z]", words[0]):
            command = ctx.command.get_command(ctx, words.pop(0))
            assert command, example[0]
            ctx = click.Context(command, ctx)
        known = {x for each in ctx.command.get_params(ctx) for x in each.opts + each.secondary_opts}
        assert {each for each in words if each.startswith("--")} <= known, example[0]


def test_the_readme_shows_the_finding_of_the_demo(repo):
    assert fences(README)[0] in repo.sh("openlore demo")


def test_the_log_can_be_removed_as_the_manual_says(published):
    published.record("README.md", title="Use hunter2")
    published.sh("openlore sync")
    published.sh(fences(ROOT / "docs/security.md")[0])
    published.sh("openlore sync")
    assert not published.statuses()
    assert "hunter2" not in published.sh("git cat-file --batch-all-objects --batch | strings")
