"""Which rules a tool call breaks."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code.source import SourceFile
from openlore_gov.foundation import documents
from openlore_gov.foundation.git import folders, snapshots
from openlore_gov.learnings.guard import (
    built_in,
    calls,
    edits,
    git_commands,
    kinds,
    lost_work,
    paths,
)
from openlore_gov.learnings.guard.calls import Call
from openlore_gov.learnings.guard.tool_calls import Edit, ToolCall
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs import merge_conflicts, required, rule_matching, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.rule_matching import Rule, Tool
from openlore_gov.specs.targets import ancestors


class Breach(Struct, frozen=True):
    rule: str
    statement: str
    by: str  # The command, or the file with the line.


class CallCheck:
    def __init__(self, store: LearningStore, tool_call: ToolCall) -> None:
        self._store, self._repo = store, store.workspace.repo
        self._calls: list[Call] = []
        if tool_call.command:
            self._calls += calls.in_line(tool_call.command, tool_call.folder, self._repo.settings)
        planned = [replace(each, path=paths.as_stored(each.path)) for each in tool_call.edits]
        self._tool_edits = tuple(planned)
        for call in self._calls:
            planned += edits.of_call(call)
            if not call.is_trial:
                planned += git_commands.edits(call, store.workspace)
        self._edits = [(path, edit) for edit in planned for path in self._places(edit.path)]

    @property
    def paths(self) -> list[str]:
        """The paths in the repository that the call writes to."""
        return [path for path, _ in self._edits if _is_inside(path)]

    def breaches(self) -> list[Breach]:
        by_rule = {breach.rule: breach for breach in reversed([*self._built_in()])}
        near = [self._repo.prefix, *(folder for path in self.paths for folder in ancestors(path))]
        for rule in rules(self._store, near):
            if rule.id not in by_rule and (by := next(self._offences(rule), "")):
                by_rule[rule.id] = Breach(rule.id, rule.statement, by)
        return list(by_rule.values())

    def _built_in(self) -> Iterator[Breach]:
        agents_approve = self._store.policy.settings.decisions.agent_approval
        for call in self._calls:
            if rule := built_in.broken_by_call(call, agents_approve):
                yield Breach(rule, built_in.STATEMENTS[rule], built_in.quote(call))
        for path, edit in self._edits:
            if rule := built_in.broken_by_edit(edit, path, self._repo):
                yield Breach(rule, built_in.STATEMENTS[rule], path)

    def _offences(self, rule: Rule) -> Iterator[str]:
        """Each command, file or line with which the call breaks a rule."""
        matcher = rule.matcher
        tools = matcher.tools or ("shell" if matcher.commands else "edit",)
        if "edit" in tools:
            for path, edit in self._edits:
                if _is_inside(path) and _touches(rule, path, edit):
                    yield from _in_file(rule, path, edit.texts() if matcher.reads_text else None)
        if "delete-tracked" in tools and not matcher.commands:
            for edit in self._tool_edits:
                if lost_work.removes_tracked([edit], self._repo):
                    yield from (path for path in self._places(edit.path) if _covers(rule, path))
        is_for_some_paths = rule.paths or rule.project or matcher.exempt
        for call in self._calls:
            if matcher.commands and not _matches_any(call, matcher.commands):
                continue
            for tool in tools:
                if not self._is_of(call, tool):
                    continue
                if tool == "commit" and (rule.paths or matcher.reads_text):
                    yield from self._in_commit(rule)
                elif not is_for_some_paths or self._is_in_paths(rule, call):
                    yield _shown(call)

    def _is_of(self, call: Call, tool: Tool) -> bool:
        if tool == "delete-tracked":  # The one kind that depends on which repository is guarded.
            return not call.is_trial and lost_work.deletes_tracked(call, self._repo)
        return kinds.is_of(call, tool)

    def _is_in_paths(self, rule: Rule, call: Call) -> bool:
        """Whether the command names one of the rule's paths, or else runs in one."""
        named = [paths.as_stored(call.command.path(each)) for each in call.operands]
        places = [place for path in filter(os.path.lexists, named) for place in self._places(path)]
        names_paths = bool(places)
        if not names_paths:
            places = self._places(call.command.folder)
        return any(
            _is_inside(path) and _covers_folder(rule, path, or_below=names_paths) for path in places
        )

    def _in_commit(self, rule: Rule) -> Iterator[str]:
        cache = self._store.workspace.cache
        for change in self._committed:
            if any(_covers(rule, path) for path in change.paths):
                old, new = (
                    "\n".join(SourceFile(blob, cache).lines) if blob else ""
                    for blob in (change.old, change.new)
                )
                yield from _in_file(
                    rule, change.path, (old, new) if rule.matcher.reads_text else None
                )

    @cached_property
    def _committed(self) -> list[snapshots.Change]:
        """The staged changes, or all changes if the line has a `git add` or a `-a`."""
        git = [each for each in self._calls if each.program == "git"]
        adds = any(each.verb == "add" or "--all" in each.flags for each in git)
        take = snapshots.of_work_tree if adds else snapshots.of_index
        return snapshots.changes(self._store.policy.head, take(self._store.workspace.objects))

    def _places(self, file: str) -> list[str]:
        """A file's path in its work tree, both as it was named and with links resolved."""
        return list(dict.fromkeys(map(self._in_work_tree, (file, os.path.realpath(file)))))

    def _in_work_tree(self, file: str) -> str:
        root = folders.work_tree(file)
        is_ours = root and folders.common_dir(root) == os.path.realpath(self._repo.common_dir)
        git_folder = os.path.join(root or "", ".git", "")
        is_git = file == root or os.path.join(file, "").startswith(git_folder)
        return paths.relative(file, root if root and is_ours and not is_git else self._repo.root)


def rules(store: LearningStore, near: list[str]) -> list[Rule]:
    """The rules in the log, then those in the rules files at and above these folders.

    Each file is read both as committed and as it is on disk. The files guard a clone that has not
    synced the log.
    """
    workspace, known = store.workspace, store.shared.learnings
    in_force = [learning.rule for learning in store.shared.active if learning.rule]
    for root in dict.fromkeys(above for folder in near for above in (folder, *ancestors(folder))):
        path = targets.place(root, rule_matching.FILE)
        text = documents.decode(documents.read_if_there(workspace.repo.path(path)), path)
        in_file = []
        for side in merge_conflicts.sides(text):
            in_file += required.read(side, root, workspace.cache)
        if store.policy.head.entry(path):
            in_file += Project(store.policy.head, root, workspace.cache).rules
        for rule in in_file:
            if rule.id not in known or known[rule.id].status == "pending":
                in_force.append(rule)
    return in_force


def _matches_any(call: Call, patterns: Iterable[str]) -> bool:
    return any(
        calls.may_match(pattern, call) and call.matches(calls.pattern_of(pattern))
        for pattern in patterns
    )


def _touches(rule: Rule, path: str, edit: Edit) -> bool:
    """Whether an edit changes one of the rule's paths. Removing a folder removes all in it."""
    return _covers_folder(rule, path, or_below=True) if edit.is_removal else _covers(rule, path)


def _covers(rule: Rule, path: str) -> bool:
    """Whether a rule covers a file, in any letter case, as macOS and Windows read a path."""
    return _in_lower_case(rule).covers(path.lower())


@lru_cache(maxsize=1024)
def _in_lower_case(rule: Rule) -> Rule:
    matcher = replace(rule.matcher, exempt=tuple(map(str.lower, rule.matcher.exempt)))
    covered = tuple(map(str.lower, rule.paths))
    return replace(rule, paths=covered, matcher=matcher, project=rule.project.lower())


def _covers_folder(rule: Rule, path: str, *, or_below: bool = False) -> bool:
    """Whether a rule covers a path that may be a folder.

    With `or_below`, a folder also counts if one of the rule's paths lies deeper inside it.
    """
    is_above = any(
        path == "." or each.lower().startswith(f"{path.lower()}/") for each in rule.paths
    )
    return _covers(rule, path) or _covers(rule, f"{path}/_") or (or_below and is_above)


def _in_file(rule: Rule, path: str, texts: tuple[str, str] | None) -> list[str]:
    """The added lines that break a rule, or just the path if the rule is not about text."""
    if texts is None:
        return [path]
    return [f"{path}: {line.strip()}" for _, line in rule.added_lines(*texts)]


def _is_inside(path: str) -> bool:
    return path.partition("/")[0] not in ("..", ".git")


def _shown(call: Call) -> str:
    """A command for a message, with its input and output if those are what make it lose work."""
    command = call.command
    text = " ".join(command.words)
    if not git_commands.undoes_edits(call):
        return text
    sources = [" ".join(source.words) for source in command.sources if source.program == "git"]
    targets = [f"> {paths.relative(file, command.folder)}" for file in command.writes]
    return " ".join([" | ".join([*sources, text]), *targets])
