"""Names that a requirement states and the code has lost."""

import pytest

from openlore_gov.code import phrase_search
from openlore_gov.foundation.git import removals
from tests.repo import CONFIG, SPEC, spec

CLI = "shop/cli.py"
HAS_FLAG = 'parser.add_argument("--dry-run")\n'
STATES_FLAG = "Export SHALL accept `--dry-run`."


def lose(repo, text=STATES_FLAG, before=HAS_FLAG, after="pass\n", path=CLI):
    repo.write({SPEC: spec(Export=text), path: before}).commit("Add the export")
    return repo.write({path: after}).commit("Drop the preview")


def lost(repo):
    findings = repo.verdict(debt=True).findings
    return [each.id.split(":", 3)[3] for each in findings if each.kind == "contradiction"]


def test_drift_and_audit_name_the_clause_and_the_commit(repo):
    lose(repo, f"{STATES_FLAG} With `--dry-run` it only prints.")
    oid, date = repo.sh("git log -1 --format='%H %cs'").split()
    repo.write({CLI: "print()\n"}).commit()
    message = (
        f"auth › Export states `--dry-run`, but {oid[:10]} "
        f'({date}, "Drop the preview") removed it from {CLI}'
    )
    [issue] = repo.json("openlore drift --all --fail-on info")["issues"]
    assert (issue["kind"], issue["severity"]) == ("contradiction", "info")
    assert (issue["message"], issue["quote"]) == (message, STATES_FLAG)
    assert issue["location"] == {"path": SPEC, "line": 9}
    assert repo.json("openlore audit")["lostNames"] == [
        {
            "domain": "auth",
            "requirement": "Export",
            "name": "--dry-run",
            "kind": "flag",
            "quote": STATES_FLAG,
            "specPath": SPEC,
            "specLine": 9,
            "file": CLI,
            "removedBy": {"commit": oid, "date": date, "subject": "Drop the preview"},
            "message": message,
        }
    ]
    assert f'{SPEC}:9  {message}: "{STATES_FLAG}"' in repo.sh("openlore audit")


@pytest.mark.parametrize(("level", "blocking", "listed"), [("error", 1, 1), ("off", 0, 0)])
def test_the_policy_decides(repo, level, blocking, listed):
    lose(repo).write({CONFIG: {"gate": {"policy": {"contradiction": level}}}}).commit()
    verdict = repo.verdict(debt=True)
    assert (len(verdict.blocking), len(verdict.findings)) == (blocking, listed)


@pytest.mark.parametrize(
    ("name", "before", "after", "expected"),
    [
        ("--diff", '"--diff"', '"--diff-only"', ["--diff"]),
        ("--diff", '"--diff"', "# There was a --diff", ["--diff"]),
        ("/api/carts/{id}/pay", '"/api/carts/<int:n>/pay"', '"/api/carts"', ["/api/carts/*/pay"]),
        ("limits.max_items", "limits.max_items", "limits.size", ["max_items"]),
        ("Your cart is empty", "'Your cart is empty'", "'Nothing here'", ["Your cart is empty"]),
        ("Ihr Körbchen ist leer", "'Ihr Körbchen ist leer'", "''", ["Ihr Körbchen ist leer"]),
        # The code never had it.
        ("--diff", "pass", "print()", []),
        ("--diff", "# Like git's --diff", "pass", []),
        # The code builds it.
        ("/api/carts/pay", '"/api/carts/pay"', 'Router("/api/carts").post("/pay")', []),
        (".shop/cart.json", '".shop/cart.json"', 'join(".shop", "cart.json")', []),
        ("Cannot pay for this", '"Cannot pay for this"', 'pay(f"Cannot {verb} for this")', []),
        ("Your cart is empty", '"Your cart is empty"', '("Your cart "\n "is empty")', []),
        ("more weeks to wait", '"more weeks to wait"', 'f"more week{plural} to wait"', []),
        ("SHOP_MAX_ITEMS", '"SHOP_MAX_ITEMS"', 'prefix = "SHOP_"\nmax_items = 3', []),
        ("--dry-run", '"--dry-run"', "def export(dry_run): ...", []),
        ("--no-color", '"--no-color"', 'add("--color", action=BooleanOptionalAction)', []),
        ("retry.delay", '"retry.delay"', '{"retry": {"delay": 1}}', []),
        ("orders:read", '"orders:read"', 'PREFIX = "orders:"\nscope("read")', []),
        ("shop orders list", '"shop orders list"', 'group("orders").command("list")', []),
    ],
)
def test_what_counts_as_lost(repo, name, before, after, expected):
    assert lost(lose(repo, f"It SHALL have `{name}`.", f"{before}\n", f"{after}\n")) == expected


@pytest.mark.parametrize(
    ("path", "is_own"),
    [
        ("deploy/values.yaml", True),
        ('shop/naïve "one" b/x.py', True),
        ("shop/templates/help.md", True),
        ("tests/test_cli.py", False),
        ("shop/cli.test.ts", False),
        ("docs/conf.py", False),
        ("shop/NOTES.md", False),
        ("vendor/cli.py", False),
    ],
)
def test_only_own_code_has_or_loses_a_name(repo, path, is_own):
    lose(repo, path=path)
    assert [each.path for each in repo.verdict(debt=True).findings] == ([path] if is_own else [])
    lose(repo).write({path: HAS_FLAG}).commit()
    assert lost(repo) == ([] if is_own else ["--dry-run"])


def test_a_file_is_lost_when_it_is_deleted_and_not_when_it_moves(repo):
    repo.write({SPEC: spec(Export="It SHALL ship `rates.json`."), "shop/rates.json": "{}"}).commit()
    repo.sh("git mv shop/rates.json rates.json")
    assert lost(repo.commit()) == []
    repo.sh("git rm -q rates.json")
    [finding] = repo.commit("Drop the rates").verdict(debt=True).findings
    assert finding.message.endswith('"Drop the rates") removed rates.json')


def test_a_clause_that_still_holds_has_lost_nothing(repo):
    holding = {
        "Deleted": "`shop/rates.json` is deleted.",
        "Moved": "`shop/tax.py` is moved to `billing/tax.py`.",
        "Package": "`config.py` SHALL have the defaults.",
        "Folder": "`web/cart.ts` SHALL have the total.",
        "Document": "`CHANGELOG.md` SHALL mention `--dry-run`.",
        "Website": "It SHALL read `sample_key`.",
        "Personal": "It SHALL match `git log --oneline`.",
    }
    false = {
        "Runtime": "On exit, `cart.lock` is deleted.",
        "Kept": "`shop/rates.json` is read before a cart is deleted.",
        "Module": "`shop/tax.py` SHALL have the rates.",
        "Cited": "As `CHANGELOG.md` says, it SHALL accept `--dry-run`.",
        "Silent": "`README.md` SHALL mention `--dry-run`.",
    }
    files = ("shop/rates.json", "shop/tax.py", "shop/config.py", "web/cart.ts")
    repo.write({SPEC: spec(**holding, **false), "CHANGELOG.md": HAS_FLAG, "README.md": "Shop\n"})
    repo.write({CLI: f'{HAS_FLAG}"cart.lock"\n', ".claude/settings.local.json": '"--oneline"\n'})
    repo.write({"website/src/keys.md": "sample_key\n", **dict.fromkeys(files, "\n")}).commit()
    repo.sh(f"git rm -qr {CLI} website .claude/settings.local.json {' '.join(files)}")
    repo.write(dict.fromkeys(("shop/config/__init__.py", "web/cart/index.ts"), "\n")).commit()
    assert {each.requirement for each in repo.verdict(debt=True).findings} == set(false)


def test_a_story_has_not_lost_what_its_own_commit_removed(repo):
    def story(number, status, note=""):
        criteria = f"## Acceptance Criteria\n\n1. `--dry-run` → `--preview`\n\n## Notes\n{note}\n"
        text = f"# Story 1.{number}: Export\n\nStatus: {status}\n\n{criteria}"
        return {f"docs/stories/1.{number}.export.md": text}

    def sources():
        return [each.source for each in repo.verdict(debt=True).findings]

    repo.write({CLI: HAS_FLAG, **story(1, "done"), **story(2, "ready")}).commit()
    repo.write({CLI: "pass\n", **story(1, "done", "See 1.2."), **story(2, "done")})
    assert sources() == ["docs/stories/1.1.export.md"]
    repo.write(story(3, "draft")).commit()
    assert sources() == ["docs/stories/1.1.export.md", "docs/stories/1.3.export.md"]
    # Of two stories in one commit, either may have taken the name from the other.
    repo.write(story(3, "done")).sh("git commit -qa --amend --no-edit")
    assert len(sources()) == 3


def test_a_numbered_sample_is_no_name_in_gherkin(repo):
    steps = 'Given the user "user-1"\nThen the charset is "utf-16"\n'
    repo.write({"features/pay.feature": f"Feature: Pay\nScenario: Card\n{steps}"})
    lose(repo, "It SHALL write `utf-8`.", '"user-1", "utf-8", "utf-16"\n')
    assert sorted(lost(repo)) == ["utf-16", "utf-8"]


@pytest.mark.parametrize(
    ("delta", "expected"),
    [
        ("## REMOVED Requirements\n### Requirement: Export\n", []),
        ("## MODIFIED Requirements\n### Requirement: Export\nIt SHALL export.\n", []),
        (f"## MODIFIED Requirements\n### Requirement: Export\n{STATES_FLAG}\n", ["--dry-run"]),
        (f"## ADDED Requirements\n### Requirement: Import\n{STATES_FLAG}\n", ["--dry-run"]),
    ],
)
def test_an_open_change_can_drop_a_name(repo, delta, expected):
    lose(repo).write({"openspec/changes/trim/specs/auth/spec.md": delta})
    assert lost(repo) == expected


def test_the_last_removal_is_named_even_before_it_is_committed(repo):
    lose(repo).write({CLI: HAS_FLAG}).commit().write({CLI: "pass\n"})
    [finding] = repo.verdict(debt=True).findings
    assert finding.message.endswith(f"an uncommitted change removed it from {CLI}")
    assert repo.verdict(debt=True, head="HEAD").findings == ()


def test_a_merged_branch_counts_as_one_commit(repo):
    repo.write({SPEC: spec(Export=STATES_FLAG), CLI: HAS_FLAG}).commit()
    repo.sh("git switch -qc trim")
    repo.write({CLI: "pass\n"}).commit()
    repo.sh("git switch -q - && git merge -q --no-ff trim -m 'Merge the trim'")
    [finding] = repo.verdict(debt=True).findings
    assert '"Merge the trim"' in finding.message


def test_a_project_loses_only_what_it_had_itself(repo):
    stating = spec(Export=STATES_FLAG)
    repo.write({f"one/{SPEC}": stating, f"two/{SPEC}": stating, f"one/{CLI}": HAS_FLAG}).commit()
    repo.write({f"one/{CLI}": "pass\n"}).commit()
    assert [each.project for each in repo.verdict(debt=True).findings] == ["one"]


def test_a_new_commit_has_only_the_last_batch_of_history_read(repo, monkeypatch):
    monkeypatch.setattr(phrase_search, "_COMMITS_PER_BATCH", 2)
    lose(repo.commit()).commit()
    assert lost(repo) == ["--dry-run"]
    read, in_commits = [], removals.in_commits

    def record(objects, commits, *rest):
        read.extend(commits)
        return in_commits(objects, commits, *rest)

    monkeypatch.setattr(removals, "in_commits", record)
    assert lost(repo.commit()) == ["--dry-run"]
    assert read == repo.sh("git rev-list -3 --reverse HEAD").split()


@pytest.mark.parametrize(
    ("option", "kind"), [("--depth=1", "shallow"), ("--filter=blob:none", "partial")]
)
def test_incomplete_history_is_noted_and_not_fetched(repo, option, kind):
    lose(repo).sh("git config uploadpack.allowFilter true")
    clone = repo.clone("clone", option)
    listing = "git rev-list --objects --missing=print HEAD"
    objects = clone.sh(listing)
    for command in ("drift --all", "audit"):
        assert f"History was not read, as this clone is {kind}" in clone.sh(f"openlore {command}")
    assert clone.sh(listing) == objects


def test_history_with_a_missing_file_is_noted(repo):
    oid = lose(repo).sh(f"git rev-parse HEAD~:{CLI}").strip()
    (repo.path / ".git/objects" / oid[:2] / oid[2:]).unlink()
    assert "Lost names were not looked for, as history cannot be read" in repo.sh("openlore audit")
