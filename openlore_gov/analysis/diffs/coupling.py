"""How often files change, and which change together, according to git's history."""

from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.top import Top, top
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_git_state

VOLATILE_COMMITS = 12
_USUAL_SHARE = 0.3


class Partner(Struct, frozen=True):
    """A file that changed together with another."""

    path: str
    commits: int
    share: float  # Of the other file's commits.


class FileHistory(Struct, frozen=True):
    path: str
    commits: int
    partners: list[Partner]  # Those that still exist, the most frequent first.

    @property
    def volatility(self) -> Literal["high", "medium", "low"]:
        if self.commits >= VOLATILE_COMMITS:
            return "high"
        return "medium" if self.commits >= 5 else "low"


def file_history(analysis: WorkTreeAnalysis, given: str) -> FileHistory:
    """The history of a file that the user named. It may have been deleted."""
    path = analysis.locate(given)
    if not function_context.churn(analysis).changes(path):
        path = analysis.file(given).path
    return _history(analysis, path)


def most_volatile(analysis: WorkTreeAnalysis, limit: int) -> Top[FileHistory]:
    churn = function_context.churn(analysis)
    paths = [
        path
        for path in churn.by_path
        if analysis.is_in_project(path) and analysis.snapshot.entry(path)
    ]
    paths.sort(key=lambda path: -churn.changes(path))
    return top(paths, limit, lambda path: _history(analysis, path))


@cached_by_git_state
def usual_partners(analysis: WorkTreeAnalysis, path: str) -> list[Partner]:
    """The files that are in a large share of this file's commits, the most frequent first."""
    return _history(analysis, path, _USUAL_SHARE).partners


def _history(analysis: WorkTreeAnalysis, path: str, min_share: float = 0) -> FileHistory:
    churn = function_context.churn(analysis)
    partners = [
        Partner(other, commits, share)
        for other, commits, share in churn.changed_with(path)
        if share >= min_share and analysis.snapshot.blob(other)
    ]
    return FileHistory(path, churn.changes(path), partners)
