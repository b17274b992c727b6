"""Whether a report asks for the ADRs that a team wrote, and names those that it amended.

    python -m benchmarks.adrs CLONE TIP

Each commit is judged against its parent with no set-up, and with its documents left out.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.catches import Borrowed

_COMMITS = 150
_DOCUMENTS = ("*.md", "*.mdx", "*.rst", "*.adoc")
_ADR = r"(^|/)(adrs?|decisions)/[^/]*\d[^/]*\.(md|rst|adoc)$"
_CODE = r"\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs)$"
_ASIDE = (
    r"(^|/)((tests?|__tests__|e2e|testdata|examples?|docs?|scripts|vendor)/|test_)"
    r"|[._](test|spec|stories)\."
)


def commits_to_code(repo: Borrowed, tip: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each with the status of its files, such as `A` for one that it adds."""
    for commit in repo.git("rev-list", "--first-parent", "--min-parents=1", tip).split():
        listed = repo.git("diff", "--name-status", "--no-renames", f"{commit}^", commit)
        statuses = {line[2:]: line[0] for line in listed.splitlines()}
        if any(re.search(_CODE, path) and not re.search(_ASIDE, path) for path in statuses):
            yield commit, statuses


def outcomes(repo: Borrowed, commit: str, statuses: dict[str, str]) -> Iterator[str]:
    repo.git("update-ref", "HEAD", f"{commit}^")
    repo.git("read-tree", commit)
    repo.git("reset", "-q", "--no-refresh", "HEAD", "--", *_DOCUMENTS)
    head = repo.git("commit-tree", repo.git("write-tree"), "-p", "HEAD", "-m", "Change")
    issues = repo.openlore("drift", "--base", "HEAD", "--head", head)["issues"]
    adrs = {path: status for path, status in statuses.items() if re.search(_ADR, path)}
    gaps = [issue["specPath"] for issue in issues if issue["kind"] == "adr-gap"]
    group = "commits that add an ADR" if "A" in adrs.values() else "other commits"
    yield group
    if any(issue["kind"] == "decision-missing" for issue in issues):
        yield f"{group}, asked"
    if "M" in adrs.values():
        yield "commits that amend an ADR"
    if any(adrs.get(path) == "M" for path in gaps[:3]):
        yield "commits that amend an ADR, named"
    yield from ("adr-gap findings" for _ in gaps)


if __name__ == "__main__":
    repo = Borrowed(Path(sys.argv[1]).resolve())
    commits = islice(commits_to_code(repo, sys.argv[2]), _COMMITS)
    counts = Counter(outcome for each in commits for outcome in outcomes(repo, *each))
    for name, count in sorted(counts.items()):
        print(f"{count:5}  {name}")
