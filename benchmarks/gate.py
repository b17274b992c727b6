"""The commit gate on a one-function change in Django with 15 linked specs."""

import itertools
import random
from collections.abc import Callable
from pathlib import Path

from benchmarks import requirements, setting
from benchmarks.measure import Job, compare, verdict

EDITED = "django/contrib/auth/hashers.py"
LINKED = {
    EDITED: "check_password make_password get_hasher",
    "django/contrib/auth/__init__.py": "authenticate login logout",
    "django/contrib/sessions/middleware.py": "SessionMiddleware.process_response",
    "django/middleware/csrf.py": "CsrfViewMiddleware.process_view get_token",
    "django/core/signing.py": "dumps loads Signer.unsign",
    "django/core/paginator.py": "Paginator.page Paginator.validate_number",
    "django/core/validators.py": "EmailValidator URLValidator",
    "django/core/mail/message.py": "EmailMessage.send",
    "django/db/transaction.py": "atomic Atomic",
    "django/db/models/query.py": "QuerySet.get QuerySet.filter QuerySet.bulk_create",
    "django/forms/forms.py": "BaseForm.full_clean",
    "django/http/response.py": "HttpResponseBase.set_cookie",
    "django/template/base.py": "Lexer.tokenize Parser.parse",
    "django/urls/resolvers.py": "URLResolver.resolve",
    "django/utils/html.py": "escape format_html",
}
_ANCHOR = "    if setter and is_correct and must_update:"
DEPENDENCY = "django/utils/crypto.py"  # It has no link, and `Signer.unsign` uses it.
_edits = itertools.count()


def governed(name: str, files: int = 0, unlinked: int = 0, linked: int = 0) -> Path:
    """Each spec has both kinds of link: openlore's for its file, and ours for its functions."""
    folder = setting.django(name)
    (folder / "openspec/links").mkdir(parents=True)
    for number, (path, symbols) in enumerate(LINKED.items()):
        spec = (
            f"# Area {number}\n> Source files: {path}\n\n## Purpose\nAn area.\n\n## Requirements\n"
        )
        links = "requirements:\n"
        for symbol in symbols.split():
            spec += f"### Requirement: {symbol}\nIt SHALL work.\n\n#### Scenario: Use\n- It works\n"
            links += f"  {symbol}: [{path}::{symbol}]\n"
        (folder / f"openspec/specs/area{number}").mkdir(parents=True)
        (folder / f"openspec/specs/area{number}/spec.md").write_text(spec)
        (folder / f"openspec/links/area{number}.yaml").write_text(links)
    if unlinked:
        functions = requirements.documented_functions(folder)
        requirements.write(folder, random.Random(0).choices(functions, k=unlinked))
    if linked:
        requirements.write_linked(folder, linked)
    present = sum(path.is_file() and ".git" not in path.parts for path in folder.rglob("*"))
    for number in range(files - present):
        module = folder / f"apps/app{number // 1000}/part{number // 50 % 20}/module{number}.py"
        module.parent.mkdir(parents=True, exist_ok=True)
        module.write_text(f"def function_{number}():\n    return {number}\n")
    setting.commit(folder)
    setting.run(folder, "git", "switch", "-qc", "work")
    return folder


def with_adrs(name: str, count: int) -> Path:
    folder = governed(name)
    requirements.write_adrs(folder, count)
    setting.commit(folder)
    setting.run(folder, "git", "branch", "--force", "main")
    return folder


def compare_adrs(runs: int = 15) -> None:
    gate, gap = [setting.OURS, "drift", "--staged"], "check_password changed"
    plain, many = governed("gate-no-adrs"), with_adrs("gate-adrs", 500)
    other, command = with_adrs("gate-adrs-release", 500), [setting.release(), *gate[1:]]
    without = Job("drift --staged, no ADRs", gate, plain, editing(plain), gap)
    ranked = Job("drift --staged, 500 ADRs", gate, many, editing(many), gap)
    released = Job("the last release, with those", command, other, editing(other), gap)
    compare([without, ranked, released], runs=runs)
    ratio = ranked.seconds / without.seconds
    verdict("Times slower with 500 ADRs (at most 1.25)", ratio, ratio <= 1.25)


def editing(folder: Path) -> Callable[[int], None]:
    """Every run stages an edit that no cache has seen."""
    original = (folder / EDITED).read_text()

    def edit(run: int) -> None:
        changed = _ANCHOR.replace(":", f" and len(password) > {next(_edits)}:")
        (folder / EDITED).write_text(original.replace(_ANCHOR, changed, 1))
        setting.run(folder, "git", "add", EDITED)

    return edit


def editing_dependency(folder: Path) -> Callable[[int], None]:
    original = (folder / DEPENDENCY).read_text()

    def edit(run: int) -> None:
        changed = f"force_bytes(val2)[: {next(_edits)}]"
        (folder / DEPENDENCY).write_text(original.replace("force_bytes(val2)", changed, 1))
        setting.run(folder, "git", "add", DEPENDENCY)

    return edit


def without_cache(folder: Path, edit: Callable[[int], None]) -> Callable[[int], None]:
    def before(run: int) -> None:
        edit(run)
        (folder / ".git/openlore/cache.sqlite").unlink(missing_ok=True)

    return before


def after_a_commit(folder: Path, edit: Callable[[int], None]) -> Callable[[int], None]:
    """The last run's edit is committed, so the gate has to bring its dependencies up to date."""

    def before(run: int) -> None:
        setting.run(folder, "git", "commit", "-q", "--allow-empty", "-m", "Edit")
        setting.run(folder, "git", "branch", "--force", "main")
        edit(run)

    return before


def compare_dependencies() -> None:
    gate, gap = [setting.OURS, "drift", "--staged"], "check_password changed"
    depends = "depends on crypto.constant_time_compare"
    small, moving = governed("gate-dependency"), governed("gate-commits")
    large = governed("gate-links", files=30_000, linked=1000)
    other = governed("gate-links-release", files=30_000, linked=1000)
    edit_small, edit_large = editing_dependency(small), editing(large)
    committing = after_a_commit(moving, editing(moving))
    many = Job("drift --staged, 30,000 files and 1,000 more links", gate, large, edit_large, gap)
    command = [setting.release(), *gate[1:]]
    released = Job("the last release, with those", command, other, editing(other), gap)
    warm = [
        Job("drift --staged, a dependency in another file", gate, small, edit_small, depends),
        Job("drift --staged, after a commit to the linked file", gate, moving, committing, gap),
    ]
    compare([*warm, many, released], runs=15)
    edit_small, edit_large = without_cache(small, edit_small), without_cache(large, edit_large)
    cold = [
        Job("a dependency in another file, no cache", gate, small, edit_small, depends),
        Job("30,000 files and 1,000 more links, no cache", gate, large, edit_large, gap),
    ]
    compare(cold, runs=3)
    ratio = many.seconds / released.seconds
    verdict("Times the release's time with many links (at most 1.25)", ratio, ratio <= 1.25)


def main() -> None:
    small, large = governed("gate"), governed("gate-large", files=30_000)
    openlore = setting.peer("openlore")
    setting.run(small, openlore, "init")
    setting.run(small, setting.OURS, "init")
    setting.run(small, setting.OURS, "hooks", "install")
    setting.run(small, "git", "add", ".openlore", ".gitignore")
    setting.run(small, "git", "commit", "-qm", "Set up")
    setting.run(small, "git", "branch", "--force", "main")
    edit, gate, gap = editing(small), [setting.OURS, "drift", "--staged"], "check_password changed"
    peer = Job("openlore drift --json", [openlore, "drift", "--json"], small, edit, EDITED)
    ours = Job("drift --staged", gate, small, edit, gap)
    hook = Job("the same as git's pre-commit hook", [".git/hooks/pre-commit"], small, edit, gap)
    scaled = Job("drift --staged, 30,000 files", gate, large, editing(large), gap)
    tree = Job("drift (the work tree)", gate[:2], small, edit, gap)
    new = governed("gate-cold")  # Emptying the cache of `small` would slow its next run.
    cold = Job("drift --staged, no cache", gate, new, without_cache(new, editing(new)), gap)
    ranked = []
    for count in (1000, 10_000):
        folder = governed(f"gate-{count}", unlinked=count)
        name = f"drift --staged, {count:,} more requirements"
        ranked.append(Job(name, gate, folder, editing(folder), gap))
    folder = governed("gate-release", unlinked=1000)
    name, command = "the last release, with 1,000 more", [setting.release(), *gate[1:]]
    released = Job(name, command, folder, editing(folder), gap)
    folder = governed("gate-peer", unlinked=1000)
    setting.run(folder, openlore, "init")
    setting.commit(folder)
    setting.run(folder, "git", "branch", "--force", "main")
    name = "openlore drift --json, with 1,000 more"
    peer_ranked = Job(name, peer.command, folder, editing(folder), EDITED)
    compare([peer, cold, ours, hook, tree, scaled, *ranked, released, peer_ranked], runs=15)
    ratio, growth = peer.seconds / ours.seconds, scaled.seconds / ours.seconds
    verdict("Times faster than openlore (at least 5)", ratio, ratio >= 5)
    verdict("Megabytes (under 80)", ours.megabytes, ours.megabytes < 80)
    verdict("Times slower with 30,000 files (at most 1.5)", growth, growth <= 1.5)
    ratio, growth = peer_ranked.seconds / ranked[0].seconds, ranked[1].seconds / ranked[0].seconds
    verdict("Times faster with 1,000 requirements (at least 5)", ratio, ratio >= 5)
    verdict("Megabytes with those (under 80)", ranked[0].megabytes, ranked[0].megabytes < 80)
    ratio = ranked[0].seconds / released.seconds
    verdict("Times the last release's time with those (at most 1.25)", ratio, ratio <= 1.25)
    verdict("Times slower with ten times as many (at most 10)", growth, growth <= 10)
    compare_dependencies()
    compare_adrs()


if __name__ == "__main__":
    main()
