"""What every reader of a spec format makes of a file. Importing this parses nothing."""

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.records import Spec


class Scenario(Struct, frozen=True):
    name: str
    line: int
    steps: tuple[str, ...]
    options: dict[str, str]  # Of its `openlore-test` comment: skip, reason, tags, priority.


class Part(Struct, frozen=True):
    """A requirement with its scenarios, or another section, as search and the viewer show it."""

    section: str  # The title of the second-level section that it lies in, in lower case.
    title: str
    line: int
    text: str
    requirement: str = ""
    scenarios: tuple[Scenario, ...] = ()
    is_named_by_id: bool = False  # Its name is only an id, such as `FR-003`.

    @property
    def name_in_words(self) -> str:
        """An id's letters and digits would match any other spec's, and any number in the code."""
        return "" if self.is_named_by_id else self.requirement


class Outline(Struct, frozen=True):
    spec: Spec
    clauses: dict[str, list[Clause]]  # By requirement.
    # Each requirement's text without link markers and comments, and under "" the whole file's.
    texts: dict[str, str]
    parts: list[Part]
    is_spec: bool = True  # False for a file that only lies where specs do, such as a report.

    def without(self, names: list[str]) -> "Outline":
        """As if it did not have these requirements."""
        kept = {name: x for name, x in self.spec.requirements.items() if name not in names}
        return replace(
            self,
            spec=replace(self.spec, requirements=kept),
            clauses={name: self.clauses[name] for name in kept},
            parts=[part for part in self.parts if part.requirement not in names],
        )
