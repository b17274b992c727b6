"""A linked symbol that moves is followed, and an edit on the way is still a gap."""

import pytest

from tests.repo import LINKS, SPEC, spec

CART = """\
class Cart:
    def total(self):
        return 1

    def clear(self):
        return 2
"""


def linked(repo, target, files):
    links = f"requirements: {{Total: ['{target}']}}"
    return repo.write(files | {SPEC: spec(Total="It SHALL add up."), LINKS: links}).commit()


def messages(repo):
    return [finding.message for finding in repo.stage().verdict(staged=True).findings]


@pytest.mark.parametrize(
    ("moved", "changed"),
    [
        (CART, None),
        (CART + "\n    def count(self):\n        return 3\n", "Cart.count"),
        (CART.partition("\n    def clear")[0], "Cart.clear"),
    ],
)
def test_a_member_that_comes_or_goes_as_its_class_moves_is_a_gap(repo, moved, changed):
    linked(repo, "a.py::Cart", {"a.py": CART, "b.py": "x = 1\n"})
    repo.write({"a.py": "y = 1\n", "b.py": f"x = 1\n{moved}"}).edit(LINKS, "a.py", "b.py")
    expected = [f"Cart changed in {changed}, but auth › Total did not"] if changed else []
    assert messages(repo) == expected


def test_a_constructor_is_renamed_with_its_class(repo):
    java = "class Cart {\n  Cart() { reset(); }\n  int total() { return 1; }\n}\n"
    linked(repo, "A.java::Cart", {"A.java": java})
    repo.write({"A.java": java.replace("Cart", "Basket")}).edit(LINKS, "Cart", "Basket")
    assert messages(repo) == []
    assert repo.edit("A.java", "reset", "fill").found() == ["warning gap Total Basket"]


@pytest.mark.parametrize(
    ("after", "new_target"),
    [
        (CART.replace("Cart", "Basket"), "a.py::Basket.total"),
        ("class Cart:\n    pass\n" + CART.replace("Cart", "Basket"), ""),
    ],
)
def test_an_edited_method_is_followed_only_if_its_class_is_gone(repo, after, new_target):
    linked(repo, "a.py::Cart.total", {"a.py": CART})
    repo.write({"a.py": after.replace("return 1", "return 5")})
    (stale,) = (each for each in repo.verdict().findings if each.kind == "stale")
    assert stale.new_target == new_target


def test_a_renamed_function_has_one_gap_under_its_new_name(repo):
    linked(repo, "a.py::total", {"a.py": "TAX = 1\n\ndef total():\n    return TAX\n"})
    repo.write({"a.py": "TAX = 2\n\ndef amount():\n    return TAX\n"})
    assert repo.edit(LINKS, "::total", "::amount").found() == ["warning gap Total amount"]


@pytest.mark.parametrize(("module", "is_gap"), [("../tax", False), ("../vat", True)])
def test_a_relative_import_may_follow_its_file(repo, module, is_gap):
    code = "import { tax } from './tax';\n\nexport function total(n) {\n"
    code += "  const net = n * 100 + shipping(n);\n  return net + tax(net);\n}\n"
    linked(repo, "a.ts::total", {"a.ts": code}).sh("git rm -q a.ts")
    repo.write({"cart/a.ts": code.replace("./tax", module)}).edit(LINKS, "a.ts", "cart/a.ts")
    assert repo.found() == (["warning gap Total total"] if is_gap else [])


def test_a_link_to_a_nested_function_guards_the_one_around_it(repo):
    code = "def outer():\n    def inner():\n        return 1\n    return inner\n\nx = 1\n"
    linked(repo, "a.py::outer.inner", {"a.py": code})
    assert repo.found(debt=True) == repo.edit("a.py", "x = 1", "x = 2").found() == []
    assert repo.edit("a.py", "return 1", "return 2").found() == ["warning gap Total outer"]


def test_a_new_class_in_a_linked_file_is_one_gap(repo):
    linked(repo, "a.py", {"a.py": "x = 1\n"}).write({"a.py": f"x = 1\n{CART}"})
    assert messages(repo) == ["Cart was added, but auth › Total did not change"]


def test_a_file_that_leaves_its_language_is_compared_as_text(repo):
    linked(repo, "src/**", {"src/a.py": CART}).sh("git mv src/a.py src/a.txt")
    (gap,) = repo.edit("src/a.txt", "return 1", "return 5").stage().verdict(staged=True).findings
    assert (gap.kind, gap.diff) == ("gap", ("-        return 1", "+        return 5"))
    assert gap.note.startswith("Compared as text")


def test_a_symbol_that_a_syntax_error_hides_is_still_guarded(repo):
    linked(repo, "a.py::total", {"a.py": "x = 1\ny = (]] total((:\n    return 1 +\n"})
    assert repo.edit("a.py", "return 1", "return 2").found() == ["warning gap Total total"]


def test_a_change_too_long_to_align_is_shown_whole(repo):
    lines = [f"line {number}" for number in range(2100)]
    linked(repo, "a.txt", {"a.txt": "\n".join(["same", *lines, "same too"])})
    repo.write({"a.txt": "\n".join(["same", *reversed(lines), "same too"])})
    (gap,) = repo.verdict().findings
    assert (gap.line, len(gap.diff), gap.diff[0]) == (2, 4200, "-line 0")
