"""What a report tells besides findings: all that was checked, and edits of specs and the gate."""

import json
from collections.abc import Iterator

import msgspec

from openlore_gov.drift import requirement_changes
from openlore_gov.drift.checks import ProjectChange
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.findings import CheckedItem, Finding, RuleChange, Survey
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import config
from openlore_gov.specs import adr_sidecars, rule_matching, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr

_LinkKey = tuple[str, str, str, str]


def survey(
    heads: list[Project], parts: list[ProjectChange], findings: list[Finding], scope: Scope
) -> Survey:
    adrs = [_checked_adr(head, adr) for head in heads for adr in head.adrs if adr.is_in_force]
    followed = _followed_links(heads, findings)
    rule_changes: list[RuleChange] = []
    for comparison in (part.comparison for part in parts):
        rule_changes += _policy_changes(comparison)
        rule_changes += _link_changes(comparison, followed)
        rule_changes += _import_rule_changes(comparison)
        rule_changes += _adr_changes(comparison)
        rule_changes += _learning_rule_changes(comparison)
    return Survey(
        requirements=tuple(item for head in heads for item in _requirements(head, scope)),
        adrs=tuple(adrs),
        rule_changes=tuple(rule_changes),
        requirement_changes=tuple(
            each for part in parts for each in requirement_changes.of(part, findings)
        ),
    )


def _checked_adr(project: Project, adr: Adr) -> CheckedItem:
    governs_code = bool(adr.files or adr.mentions or adr.domains or adr.has_rules)
    return CheckedItem(project.root, "", adr.label, adr.path, governs_code)


def _followed_links(heads: list[Project], findings: list[Finding]) -> set[_LinkKey]:
    """The keys of the base's links whose target moved, and is linked again in its new place."""
    linked = {(link.spec, link.requirement, link.target) for head in heads for link in head.links}
    return {
        (finding.spec, finding.requirement, finding.path, finding.symbol)
        for finding in findings
        if (finding.spec, finding.requirement, finding.new_target) in linked
    }


def _requirements(project: Project, scope: Scope) -> Iterator[CheckedItem]:
    """A spec that is linked as a whole is checked as a whole, under the empty name."""
    linked = {link.key[:2] for link in project.links}
    for spec, path in project.spec_paths.items():
        if not scope.has_spec(spec) or project.is_history(spec):
            continue
        if (spec, "") in linked:
            yield CheckedItem(project.root, spec, "", path, is_linked=True)
        for name in project.requirement_names(spec):
            yield CheckedItem(project.root, spec, name, path, (spec, name) in linked)


def _policy_changes(comparison: Comparison) -> Iterator[RuleChange]:
    base, head = comparison.base, comparison.head
    before, after = (
        dict(_settings(msgspec.to_builtins(side.config.policy))) for side in (base, head)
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
    """Flatten nested settings to keys such as `gate.failOn`."""
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _link_changes(comparison: Comparison, followed: set[_LinkKey]) -> Iterator[RuleChange]:
    """Links that were removed or weakened, except those that followed their target."""
    gained: dict[tuple[str, str], list[str]] = {}
    for link in comparison.new_links:
        gained.setdefault(link.key[:2], []).append(f"`{link.target}`")
    for link in {link.key: link for link in comparison.base.links}.values():
        kept = comparison.kept_links.get(link.key)
        if kept is None and link.key in followed:
            continue
        if comparison.base.has_owner(link) and not comparison.head.has_owner(link):
            message = f"{link.owner} is gone, and no longer guards `{link.target}`"
            yield RuleChange("link-removed", link.source, message)
        elif kept is None:
            new = gained.get(link.key[:2], [])
            message = f"{link.owner} loses its link to `{link.target}`"
            if len(new) == 1:
                message += f", and gains {new[0]}"
            elif new:
                message += f", and gains {len(new)} others"
            yield RuleChange("link-removed", link.source, message)
        elif kept.leniency > link.leniency:
            how = "no longer blocks" if kept.advisory else "now blocks only on a small edit"
            message = f"The link from {link.owner} to `{link.target}` {how}"
            yield RuleChange("link-advisory", kept.source, message)


def _import_rule_changes(comparison: Comparison) -> Iterator[RuleChange]:
    """Changes to the rules of an ADR that stays in force, and to the project's own rules."""
    base, head = comparison.base, comparison.head
    # A project with no file of its own rules counts as having an empty one.
    no_rules = adr_sidecars.without_rules(head)
    in_force = [adr for adr in (no_rules, *head.import_rules) if adr.is_in_force]
    by_name = {name: adr for adr in in_force for name in (adr.title, adr.path)}
    for old in {adr.path: adr for adr in (no_rules, *base.import_rules)}.values():
        new = by_name.get(old.path) or by_name.get(old.title)
        if new and old.is_in_force and (old.layers, old.bans) != (new.layers, new.bans):
            sidecar = new.sidecar or old.sidecar
            is_edited = sidecar and base.snapshot.oid(sidecar) != head.snapshot.oid(sidecar)
            path = sidecar if is_edited else new.path
            yield RuleChange("policy", path, f"The rules of {old.label} change")


def _adr_changes(comparison: Comparison) -> Iterator[RuleChange]:
    in_force = [adr for adr in comparison.head.adrs if adr.is_in_force]
    known = {name for adr in in_force for name in (adr.path, adr.title)}
    for adr in comparison.base.adrs:
        if adr.is_in_force and known.isdisjoint((adr.path, adr.title)):
            yield RuleChange(
                "adr-retired", adr.path, f"{adr.label} is no longer in force: {adr.title}"
            )


def _learning_rule_changes(comparison: Comparison) -> Iterator[RuleChange]:
    head_rules = {rule.id: (rule.paths, rule.matcher) for rule in comparison.head.rules}
    for rule in comparison.base.rules:
        if head_rules.get(rule.id) != (rule.paths, rule.matcher):
            message = f"Rule {rule.id} {'changes' if rule.id in head_rules else 'is removed'}"
            path = targets.place(comparison.head.root, rule_matching.FILE)
            yield RuleChange("policy", path, f"{message}: {rule.statement}")
