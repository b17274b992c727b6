"""The bare symbols that ADRs name. The gate has no graph, so it needs their paths."""

import re
from collections.abc import Iterator

from openlore_gov import documents, globs
from openlore_gov.linking import editing
from openlore_gov.linking.editing import Suggestion
from openlore_gov.linking.mentions import Mentions
from openlore_gov.orient.study import Study
from openlore_gov.specs import front_matter, targets
from openlore_gov.specs.project import Project

_CODE = re.compile(r"(?<!`)`([^`\n]+)`")
_MAX_NAMESAKES = 3


def suggest(study: Study, project: Project, mentions: Mentions) -> Iterator[Suggestion]:
    for adr in (each for each in project.adrs if each.is_in_force):
        text = documents.decode(study.content(adr.path), adr.path)
        rejected = front_matter.items(text, adr.path, editing.NOT_FILES)
        settled = [
            targets.split(x)
            for x in (*adr.files, *adr.mentions, *(each.value for each in rejected))
        ]
        seen = set()
        for phrase in dict.fromkeys(_CODE.findall(text)):
            is_class = re.fullmatch(r"[A-Z]\w+", phrase)
            nodes = mentions.symbols(phrase + "()" * bool(is_class))
            places = dict.fromkeys((x.file, re.sub(r"#\d+", "", x.symbol)) for x in nodes)
            for path, symbol in places if len(places) <= _MAX_NAMESAKES else ():
                is_settled = any(
                    globs.matches(targets.place(project.root, a), path) and b in ("", symbol)
                    for a, b in settled
                )
                if not is_settled and (path, symbol) not in seen:
                    seen.add((path, symbol))
                    others = f", which is defined in {len(places)} places" * (len(places) > 1)
                    yield Suggestion(
                        project=project,
                        adr=adr.path,
                        path=path,
                        symbol=symbol,
                        score=round(0.9 / len(places), 3),
                        evidence=(f"names `{phrase}`{others}",),
                    )
