"""What a report tells besides the findings: all that was checked, and changes to the gate."""

import json
from collections.abc import Iterator

import msgspec

from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.findings import CheckedItem, Finding, RuleChange, Survey
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import config
from openlore_gov.specs import required, targets
from openlore_gov.specs.project import Project


def survey(
    heads: list[Project], comparisons: list[Comparison], findings: list[Finding], scope: Scope
) -> Survey:
    linked = {(*link.key[:2], link.target) for head in heads for link in head.links}
    followed = {
        (each.spec, each.requirement, each.path, each.symbol)
        for each in findings
        if (each.spec, each.requirement, each.new_target) in linked
    }
    return Survey(
        requirements=tuple(each for head in heads for each in _requirements(head, scope)),
        adrs=tuple(
            CheckedItem(
                head.root,
                "",
                adr.label,
                adr.path,
                bool(adr.files or adr.mentions or adr.domains or adr.has_rules),
            )
            for head in heads
            for adr in head.adrs
            if adr.is_in_force
        ),
        rule_changes=tuple(
            change
            for each in comparisons
            for change in (*_policy(each), *_links(each, followed), *_adrs(each), *_rules(each))
        ),
    )


def _requirements(project: Project, scope: Scope) -> Iterator[CheckedItem]:
    """A spec that is linked as a whole is checked as a whole, under the empty name."""
    linked = {link.key[:2] for link in project.links}
    for spec, path in project.spec_paths.items():
        names = [""] * ((spec, "") in linked) + project.requirement_names(spec)
        for name in names if scope.has_spec(spec) else ():
            yield CheckedItem(project.root, spec, name, path, (spec, name) in linked)


def _policy(comparison: Comparison) -> Iterator[RuleChange]:
    base, head = comparison.base, comparison.head
    before, after = (
        dict(_settings(msgspec.to_builtins(each.config.policy))) for each in (base, head)
    )
    for key in sorted(before | after):
        if before.get(key) != after.get(key):
            old, new = (json.dumps(side.get(key), ensure_ascii=False) for side in (before, after))
            path = targets.place(head.root, config.PATH)
            yield RuleChange("policy", path, f"`{key}` goes from `{old}` to `{new}`")
    if signers := base.config.trust.allowed_signers:
        path = targets.place(head.root, signers)
        if base.snapshot.oid(path) != head.snapshot.oid(path):
            yield RuleChange("policy", path, "The allowed signers change")


def _settings(fields: dict[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _links(
    comparison: Comparison, followed: set[tuple[str, str, str, str]]
) -> Iterator[RuleChange]:
    """A link that has only followed its target to a new place guards what it did."""
    gained: dict[tuple[str, str], list[str]] = {}
    for link in comparison.new_links:
        gained.setdefault(link.key[:2], []).append(f"`{link.target}`")
    for link in {each.key: each for each in comparison.base.links}.values():
        kept = comparison.kept_links.get(link.key)
        if kept is None and link.key in followed:
            continue
        if comparison.base.has_owner(link) and not comparison.head.has_owner(link):
            message = f"{link.owner} is gone, and no longer guards `{link.target}`"
            yield RuleChange("link-removed", link.source, message)
        elif kept is None:
            new = gained.get(link.key[:2], [])
            instead = (
                f", and gains {new[0] if len(new) == 1 else f'{len(new)} others'}" if new else ""
            )
            message = f"{link.owner} loses its link to `{link.target}`{instead}"
            yield RuleChange("link-removed", link.source, message)
        elif kept.advisory and not link.advisory:
            message = f"The link from {link.owner} to `{link.target}` no longer blocks"
            yield RuleChange("link-advisory", kept.source, message)


def _adrs(comparison: Comparison) -> Iterator[RuleChange]:
    standing = [adr for adr in comparison.head.adrs if adr.is_in_force]
    known = {name for adr in standing for name in (adr.path, adr.title)}
    now = {adr.path: (adr.layers, adr.bans) for adr in standing}
    for adr in comparison.base.adrs:
        if adr.has_rules and now.get(adr.path) not in (None, (adr.layers, adr.bans)):
            yield RuleChange("policy", adr.path, f"The rules of {adr.label} change")
        if adr.is_in_force and known.isdisjoint((adr.path, adr.title)):
            yield RuleChange(
                "adr-retired", adr.path, f"{adr.label} is no longer in force: {adr.title}"
            )


def _rules(comparison: Comparison) -> Iterator[RuleChange]:
    now = {each.id: (each.paths, each.matcher) for each in comparison.head.rules}
    for rule in comparison.base.rules:
        if now.get(rule.id) != (rule.paths, rule.matcher):
            message = f"Rule {rule.id} {'changes' if rule.id in now else 'is removed'}"
            path = targets.place(comparison.head.root, required.FILE)
            yield RuleChange("policy", path, f"{message}: {rule.statement}")
