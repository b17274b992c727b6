"""Comparing the normal forms of two definitions.

A symbol that both sides have in one place is compared by name, since its own change is judged on
its own. Any other is followed: a constant stands for its value, and a helper is inlined or else
compared with the one that took its place.
"""

import posixpath
from collections import Counter

from openlore_gov.code.equivalence import exposure
from openlore_gov.code.equivalence.program import Definition, has_same_origin
from openlore_gov.code.equivalence.references import References
from openlore_gov.code.fingerprints.symbols import DIRECTIVES, IMPORTS
from openlore_gov.code.normal_form import debug_lines
from openlore_gov.code.normal_form.flow import Flow
from openlore_gov.code.normal_form.helpers import HelperInliner
from openlore_gov.code.normal_form.locals import LocalInliner
from openlore_gov.code.normal_form.terms import DoubtError, Term, Variable

# The kinds of edit, as a report names them.
RENAMED_LOCAL = "a local was renamed"
RENAMED_HELPER = "a helper was renamed"
MOVED_HELPER = "a helper was moved"
TYPES = "types that do not run changed"
KEYWORD = "a variable was declared with another keyword"
NAMED_LITERAL = "a literal became a constant, or the reverse"
EXTRACTED = "code was extracted or inlined"
DEBUG_LINE = "a debug line was added"
SHARED = "a symbol was made visible to another file"


class Proof:
    """What has been shown so far. `pairs` has each old definition with the one in its place."""

    def __init__(self, *, allows_debug_lines: bool) -> None:
        self.allows_debug_lines = allows_debug_lines
        self.kinds: set[str] = set()
        self.pairs: dict[Definition, Definition] = {}
        self.expanded: set[Definition] = set()  # Constants and helpers that stood for their code.

    def holds(self, old: Definition, new: Definition) -> bool:
        """Whether two definitions behave alike. If they do not, nothing is recorded."""
        kinds, pairs, expanded = self.kinds, self.pairs, self.expanded
        for inlines in (False, True):
            self.kinds, self.pairs, self.expanded = kinds.copy(), pairs | {old: new}, set(expanded)
            try:
                if _Attempt(self, old, new).succeeds(inlines=inlines):
                    return True
            except (DoubtError, RecursionError):
                pass
        self.kinds, self.pairs, self.expanded = kinds, pairs, expanded
        return False

    def takes_place(self, old: Definition, new: Definition) -> bool:
        """Whether `new` is `old` under another name or in another file."""
        is_renamed = old.symbol.short_name != new.symbol.short_name
        if old not in self.pairs and new not in self.pairs.values():
            self._try_pair(old, new, is_renamed=is_renamed)
        if self.pairs.get(old) is not new:
            return False
        self.kinds.add(RENAMED_HELPER if is_renamed else MOVED_HELPER)
        return True

    def _try_pair(self, old: Definition, new: Definition, *, is_renamed: bool) -> None:
        stays = [each.program.stays(each) for each in (old, new)]
        is_plain = old.is_function and new.is_function and old.is_anonymous and new.is_anonymous
        # A copy of anything but a plain function has a state of its own.
        if all(stays) or (any(stays) and not is_plain):
            return
        if is_renamed and any(not x.is_anonymous or exposure.is_handed_over(x) for x in (old, new)):
            return
        if is_renamed and any(map(exposure.may_mean_another, (old, new))):
            return
        before, after = ({x.name[len(side.name) :]: x for x in side.members} for side in (old, new))
        if before.keys() != after.keys() or not _has_same_directives(old, new):
            return
        saved = self.pairs.copy()
        pairs = {old: new} | {before[name]: after[name] for name in before}
        self.pairs |= pairs  # They may name each other.
        if not all(self.holds(*pair) for pair in pairs.items()):
            self.pairs = saved

    def means_same(self, old: Definition, new: Definition) -> bool:
        """Whether two symbols or imports that code names lead to the same thing."""
        if has_same_origin(old, new):
            return True
        before, after = old.program.follow(old), new.program.follow(new)
        if not (isinstance(before, Definition) and isinstance(after, Definition)):
            return before == after
        return before.program.counterpart(before) is after or self.takes_place(before, after)


class _Attempt:
    def __init__(self, proof: Proof, old: Definition, new: Definition) -> None:
        self._proof, self._old, self._new, self._rules = proof, old, new, new.rules
        self._before, self._after = References(old, new), References(new, old)
        self._variables: dict[Variable, Variable] = {}

    def succeeds(self, *, inlines: bool) -> bool:
        if self._old.is_import or self._new.is_import or not self._has_same_visibility():
            return False
        old, new = Flow(self._old.build(), self._rules), Flow(self._new.build(), self._rules)
        for flow in (old, new):
            self._drop_places_of_constants(flow.root)
        if self._proof.allows_debug_lines:
            self._drop_added_debug_lines(old, new)
        if inlines:
            sides = (old, self._before), (new, self._after)
            if not self._rules.is_typed:
                for flow, references in sides:
                    HelperInliner(flow, references).run()
                    self._proof.expanded |= references.inlined
            if _skeleton(old.root) != _skeleton(new.root):  # Most changes end here.
                return False
            for flow, references in sides:
                LocalInliner(flow, references).run()
            self._proof.kinds.add(EXTRACTED)
        return self._same_parts(old.root, new.root)

    def _has_same_visibility(self) -> bool:
        """It may widen for the sake of another changed file, such as one that a user moved to."""
        old, new = self._old, self._new
        if old.program.counterpart(old) is not new or old.marks == new.marks:
            return True
        others = [file for file in new.program.changed_files(new.file.path) if file is not new.file]
        self._proof.kinds.add(SHARED)
        return old.visibility != "public" and any(new.count(r"\bNAME\b", file) for file in others)

    def _drop_places_of_constants(self, root: Term) -> None:
        """A class lists its fields in order. One that only names a literal has no place there."""
        for side in (self._old, self._new):
            for member in side.members if side.symbol.kind == "class" else ():
                is_constant = member.piece and self._rules.constant(member.piece)
                if is_constant and member.is_static and not side.program.stays(member):
                    for term in root.walk():
                        place = "label", member.symbol.short_name
                        term.parts = [x for x in term.parts if (x.kind, x.text) != place]

    def _drop_added_debug_lines(self, old: Flow, new: Flow) -> None:
        """A line with a message that the old code has is no added one, and is compared."""
        lines = debug_lines.DebugLines(new, self._after).find()
        known = {debug_lines.message(term) for term in old.root.walk() if term.role == "call"}
        known |= {debug_lines.message(term) for term in old.root.walk() if term.role == "if"}
        for block, line in lines:
            if debug_lines.message(line) not in known:
                block.parts.remove(line)
                self._proof.kinds.add(DEBUG_LINE)

    def _same_parts(self, old: Term, new: Term) -> bool:
        return len(old.parts) == len(new.parts) and all(
            before.field == after.field and self._same(before, after, old, new)
            for before, after in zip(old.parts, new.parts, strict=True)
        )

    def _same(self, old: Term, new: Term, old_holder: Term, new_holder: Term) -> bool:
        if old.erased != new.erased and not self._may_retype(old, new):
            return False
        if old.variable and new.variable:
            return self._same_variable(old.variable, new.variable)
        if old.variable or new.variable or not self._is_in_place(old, new):
            return False
        if old.is_free and new.is_free:
            is_same = self._same_name(old, new)
        else:
            is_same = (old.kind, old.text) == (new.kind, new.text) and self._same_parts(old, new)
            if not is_same and {old.role, new.role} <= {"name", "member"}:
                is_same = self._same_symbol(old, new)
        return is_same or self._same_value(old, new, old_holder, new_holder)

    def _is_in_place(self, old: Term, new: Term) -> bool:
        """`__name__` and its like mean something else in another file."""
        if new.text not in self._rules.of_the_file or new.role == "label":
            return True
        before = old.home[0] or self._old.file.path
        return self._old.program.changed.get(before, before) == (new.home[0] or self._new.file.path)

    def _same_variable(self, old: Variable, new: Variable) -> bool:
        if old in self._variables or new in self._variables.values():
            return self._variables.get(old) is new
        self._variables[old] = new
        if old.name == new.name:
            return True
        self._proof.kinds.add(RENAMED_LOCAL)
        if old.is_pinned or new.is_pinned:
            return False
        sides = ((self._old, old), (self._new, new))
        return all(not x.is_keyword or exposure.is_called_by_position(f, x.name) for f, x in sides)

    def _same_name(self, old: Term, new: Term) -> bool:
        if self._before.named(old) or self._after.named(new):
            return self._same_symbol(old, new)
        if old.text != new.text:
            return False
        # It is built in, or comes from a wildcard, from the package or from a base class.
        before, after = self._old.program.file(old.home[0]), self._new.program.file(new.home[0])
        assert before
        assert after
        if self._old.program.other_file(before.path) is after:
            return True
        if self._rules.shares_folder:
            is_beside = posixpath.dirname(before.path) == posixpath.dirname(after.path)
            if not is_beside or (after.rules.implicit_self and not new.text[:1].isupper()):
                return False
        wildcards = [
            {x for x in file.symbols[IMPORTS].origins if x.member == "*"}
            if IMPORTS in file.symbols
            else set()
            for file in (before, after)
        ]
        return wildcards[0] == wildcards[1] or new.text in self._rules.builtins

    def _same_symbol(self, old: Term, new: Term) -> bool:
        before, after = self._before.named(old), self._after.named(new)
        if not (before and after):
            return False
        # `self.f()` passes an object, and `f()` does not.
        has_receiver = [
            term.role == "member" and references.is_receiver(term.operands[0])
            for term, references in ((old, self._before), (new, self._after))
        ]
        return has_receiver[0] == has_receiver[1] and self._proof.means_same(before, after)

    def _same_value(self, old: Term, new: Term, old_holder: Term, new_holder: Term) -> bool:
        """Compare again, with the value of a constant in the place of its name."""
        if old.is_write or new.is_write:
            return False
        before, after = (
            self._before.constant(old, old_holder),
            self._after.constant(new, new_holder),
        )
        found = [side[0] for side in (before, after) if side]
        if not found or (len(found) == 2 and all(each.program.stays(each) for each in found)):
            return False
        if before:
            old = before[1].copy()
        if after:
            new = after[1].copy()
        old.erased = new.erased = ""
        if not self._same(old, new, old_holder, new_holder):
            return False
        self._proof.expanded.update(found)
        self._proof.kinds.add(NAMED_LITERAL)
        return True

    def _may_retype(self, old: Term, new: Term) -> bool:
        if self._rules.is_typed and old.erased and new.erased:
            return False
        is_keyword = old.erased.startswith("let") != new.erased.startswith("let")
        self._proof.kinds.add(KEYWORD if is_keyword else TYPES)
        if not self._rules.builtins or (new.kind == "assignment" and new.operands[0].variable):
            return True
        return exposure.has_inert_annotation(self._new, new.erased)


def _skeleton(root: Term) -> Counter[str]:
    """What no inlining of a local adds or removes."""
    roles = ("call", "await", "function", "if", "return")
    return Counter(term.role for term in root.walk() if term.role in roles)


def _has_same_directives(old: Definition, new: Definition) -> bool:
    """Such as `"use server"` or a build constraint, which code leaves behind when it moves."""
    shapes = [
        file.shape(DIRECTIVES).fingerprint if DIRECTIVES in file.symbols else ""
        for file in (old.file, new.file)
    ]
    return shapes[0] == shapes[1]
