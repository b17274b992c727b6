"""Parsing a links file, `openspec/links/<spec id>.yaml`."""

from collections.abc import Iterator

from msgspec.structs import replace
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from openlore_gov.foundation.documents import compose_yaml
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import targets
from openlore_gov.specs.records import Reference

WHOLE_SPEC = "*"  # Under `rejected`, in the place of a requirement.

_KEYS = ("files", "requirements", "lenient", "advisory", "pending", "rejected")


class LinksFile:
    """A links file's targets and requirement names, as YAML nodes that know their positions."""

    def __init__(self, text: str, path: str) -> None:
        self._path = path
        self.linked: list[tuple[str, ScalarNode]] = []
        self.lenient: list[ScalarNode] = []
        self.advisory: list[ScalarNode] = []
        self.pending: list[ScalarNode] = []
        self.requirements: list[tuple[ScalarNode, Node]] = []
        self.rejections: list[tuple[ScalarNode, Node]] = []
        self.holders: dict[Node, Node] = {}  # Of each target: its list, or itself if it is alone.
        self.root = compose_yaml(text, path)
        for key, value in self._entries(self.root, f"the keys {', '.join(_KEYS)}"):
            section = key.value.lower()
            if section == "files":
                self.linked += [("", target) for target in self._targets(value)]
            elif section == "lenient":
                self.lenient += self._targets(value)
            elif section == "advisory":
                self.advisory += self._targets(value)
            elif section == "pending":
                self.pending += self._targets(value)
            elif section == "requirements":
                self.requirements += self._entries(value, "`Requirement name: [targets]` lines")
            elif section == "rejected":
                self.rejections += self._entries(value, "`Requirement name: [targets]` lines")
            else:
                raise self._fault(
                    key, f"unknown key {key.value!r}; the keys are {', '.join(_KEYS)}"
                )
        for name, value in self.requirements:
            self.linked += [(name.value, target) for target in self._targets(value)]
        self.rejected = [
            ("" if name.value == WHOLE_SPEC else name.value, target)
            for name, value in self.rejections
            for target in self._targets(value)
        ]

    def references(self) -> tuple[Reference, ...]:
        """A target that is only under `advisory` or `lenient` is linked to the spec as a whole.

        One that is under both is advisory, and so is one under `pending`.
        """
        linked = [self._reference(name, node) for name, node in self.linked]
        advisory, lenient, pending = (
            {_target(each): each for each in (self._reference("", node) for node in nodes)}
            for nodes in (self.advisory, self.lenient, self.pending)
        )
        advisory |= pending
        known = {_target(reference) for reference in linked}
        linked += [each for target, each in (lenient | advisory).items() if target not in known]
        return tuple(
            replace(
                reference,
                advisory=_target(reference) in advisory,
                lenient=_target(reference) in lenient and _target(reference) not in advisory,
                pending=_target(reference) in pending,
            )
            for reference in linked
        )

    def _reference(self, requirement: str, node: ScalarNode) -> Reference:
        path, symbol = targets.split(node.value)
        if not path:
            raise self._fault(node, "a target needs a path, as in `src/app.py::name`")
        return Reference(requirement.strip(), path, symbol, node.start_mark.line + 1, node.value)

    def _entries(self, node: Node | None, expected: str) -> Iterator[tuple[ScalarNode, Node]]:
        if node is None or _is_empty(node):
            return
        if not isinstance(node, MappingNode):
            raise self._fault(node, f"expected {expected}")
        seen = set()
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self._fault(key, f"expected {expected}")
            if key.value in seen:
                raise self._fault(key, f"{key.value!r} stands twice. Join the two lists")
            seen.add(key.value)
            yield key, value

    def _targets(self, node: Node) -> Iterator[ScalarNode]:
        for item in node.value if isinstance(node, SequenceNode) else [node]:
            if not isinstance(item, ScalarNode):
                raise self._fault(item, "expected a path, a glob or `path::symbol`")
            if not _is_empty(item):
                self.holders.setdefault(item, node)
                yield item

    def _fault(self, node: Node, problem: str) -> FileError:
        return FileError(self._path, node.start_mark.line + 1, problem)


def _is_empty(node: Node) -> bool:
    return isinstance(node, ScalarNode) and str(node.tag).endswith(":null")


def _target(reference: Reference) -> tuple[str, str]:
    return targets.place("", reference.path), reference.symbol
