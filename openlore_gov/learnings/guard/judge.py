"""Which rules a tool call breaks."""

import os
from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code.source import SourceFile
from openlore_gov.foundation import documents
from openlore_gov.foundation.git import folders, snapshots
from openlore_gov.learnings.guard import built_in, calls, edits, git_commands, kinds, paths
from openlore_gov.learnings.guard.calls import Call
from openlore_gov.learnings.guard.tool_calls import Edit, ToolCall
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs import required, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.required import Rule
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
        for call in self._calls:
            planned += edits.of_call(call)
            if not call.is_trial:
                planned += git_commands.edits(call, store.workspace)
        self._edits = [(path, each) for each in planned for path in self._places(each.path)]

    @property
    def paths(self) -> list[str]:
        """Those in the repository that it writes to."""
        return [path for path, _ in self._edits if _is_inside(path)]

    def breaches(self) -> list[Breach]:
        found = {each.rule: each for each in reversed([*self._built_in()])}
        near = [self._repo.prefix, *(x for path in self.paths for x in ancestors(path))]
        for rule in rules(self._store, near):
            if rule.id not in found and (by := next(self._offences(rule), "")):
                found[rule.id] = Breach(rule.id, rule.statement, by)
        return list(found.values())

    def _built_in(self) -> Iterator[Breach]:
        agents_approve = self._store.policy.settings.decisions.agent_approval
        for call in self._calls:
            if rule := built_in.broken_by_call(call, agents_approve):
                yield Breach(rule, built_in.STATEMENTS[rule], built_in.quote(call))
        for path, edit in self._edits:
            if rule := built_in.broken_by_edit(edit, path, self._repo):
                yield Breach(rule, built_in.STATEMENTS[rule], path)

    def _offences(self, rule: Rule) -> Iterator[str]:
        matcher = rule.matcher
        tools = matcher.tools or ("shell" if matcher.commands else "edit",)
        for path, edit in self._edits if "edit" in tools else ():
            if _is_inside(path) and _touches(rule, path, edit):
                yield from _in_file(rule, path, edit.texts() if matcher.reads_text else None)
        for call in self._calls:
            patterns = (each for each in matcher.commands if calls.may_match(each, call))
            if matcher.commands and not any(call.matches(calls.pattern_of(x)) for x in patterns):
                continue
            for tool in (each for each in tools if kinds.is_of(call, each)):
                if tool == "commit" and (rule.paths or matcher.reads_text):
                    yield from self._in_commit(rule)
                elif not (rule.paths or rule.project or matcher.exempt) or self._is_on(rule, call):
                    yield _shown(call)

    def _is_on(self, rule: Rule, call: Call) -> bool:
        """Whether it runs in the rule's paths, or names one."""
        named = [paths.as_stored(call.command.path(each)) for each in call.operands]
        places = [x for path in filter(os.path.lexists, named) for x in self._places(path)]
        if not places:
            return any(_is_inside(x) and _holds(rule, x) for x in self._places(call.command.folder))
        return any(_is_inside(each) and _holds(rule, each, or_below=True) for each in places)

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
        """What is staged, or with `git add` or `-a` on the line, all that could be."""
        git = [each for each in self._calls if each.program == "git"]
        adds = any(each.verb == "add" or "--all" in each.flags for each in git)
        take = snapshots.of_work_tree if adds else snapshots.of_index
        return snapshots.changes(self._store.policy.head, take(self._store.workspace.objects))

    def _places(self, file: str) -> list[str]:
        """Relative to its work tree, by its name and by where its links lead."""
        return list(dict.fromkeys(map(self._placed, (file, os.path.realpath(file)))))

    def _placed(self, file: str) -> str:
        root = folders.work_tree(file)
        is_ours = root and folders.common_dir(root) == os.path.realpath(self._repo.common_dir)
        is_git = file == root or os.path.join(file, "").startswith(
            os.path.join(root or "", ".git", "")
        )
        return paths.relative(file, root if root and is_ours and not is_git else self._repo.root)


def rules(store: LearningStore, near: list[str]) -> list[Rule]:
    """Those in the log, then those in the rules files at and above these folders.

    A file counts as committed and as it is now, so a clone that has not synced is guarded too.
    """
    workspace, known = store.workspace, store.shared.learnings
    found = [each.rule for each in store.shared.active if each.rule]
    for root in dict.fromkeys(x for folder in near for x in (folder, *ancestors(folder))):
        path = targets.place(root, required.FILE)
        text = documents.decode(documents.read_if_there(workspace.repo.path(path)), path)
        filed = [
            x for side in required.sides(text) for x in required.read(side, root, workspace.cache)
        ]
        if store.policy.head.entry(path):
            filed = filed + Project(store.policy.head, root, workspace.cache).rules
        found += (x for x in filed if x.id not in known or known[x.id].status == "pending")
    return found


def _touches(rule: Rule, path: str, edit: Edit) -> bool:
    """Removing a folder removes what is in it."""
    return _holds(rule, path, or_below=True) if edit.is_removal else _covers(rule, path)


def _covers(rule: Rule, path: str) -> bool:
    """In any letter case, as macOS and Windows read a path."""
    return _in_lower_case(rule).covers(path.lower())


@lru_cache(maxsize=1024)
def _in_lower_case(rule: Rule) -> Rule:
    matcher = replace(rule.matcher, exempt=tuple(map(str.lower, rule.matcher.exempt)))
    covered = tuple(map(str.lower, rule.paths))
    return replace(rule, paths=covered, matcher=matcher, project=rule.project.lower())


def _holds(rule: Rule, path: str, *, or_below: bool = False) -> bool:
    """For a path that may be a folder. With `or_below`, the rule's paths may lie deeper in it."""
    is_above = any(path == "." or x.lower().startswith(f"{path.lower()}/") for x in rule.paths)
    return _covers(rule, path) or _covers(rule, f"{path}/_") or (or_below and is_above)


def _in_file(rule: Rule, path: str, texts: tuple[str, str] | None) -> list[str]:
    return [f"{path}: {x.strip()}" for _, x in rule.added_lines(*texts)] if texts else [path]


def _is_inside(path: str) -> bool:
    return path.partition("/")[0] not in ("..", ".git")


def _shown(call: Call) -> str:
    """With what it reads from and writes to, if that is what makes it lose work."""
    command = call.command
    text = " ".join(command.words)
    if not git_commands.undoes_edits(call):
        return text
    sources = [" ".join(source.words) for source in command.sources if source.program == "git"]
    targets = [f"> {paths.relative(file, command.folder)}" for file in command.writes]
    return " ".join([" | ".join([*sources, text]), *targets])
