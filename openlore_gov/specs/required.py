"""Reading the rules of required learnings.

A hook imports this, so it loads the YAML parser only for a rules file that is not in the cache.
"""

from openlore_gov.foundation.cache import Cache, digest
from openlore_gov.specs.rule_matching import Rule

# An acknowledgement of a rule has this in the place of a spec's id. No id starts with a dot.
ACKS = ".rules"


def read(text: str, project: str, cache: Cache) -> list[Rule]:
    """Parse the text of a project's rules file, through the cache."""

    def parse() -> list[Rule]:
        from openlore_gov.specs import rules_file

        return rules_file.parse(text, project)

    key = digest(text.encode()) + project
    return cache.remember("rules", key, list[Rule], parse) if text else []
