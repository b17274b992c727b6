"""Having a model judge review packets, and keeping only the answers that can be verified."""

from msgspec import Struct

from openlore_gov.drift.findings import Advice, Confidence, Judgement, Verdict
from openlore_gov.foundation import llm
from openlore_gov.foundation.redaction import MARK, redact
from openlore_gov.foundation.wording import shortened
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.review import packet, text
from openlore_gov.gates.review.records import Item, Packet
from openlore_gov.specs import quotations

MAX_REQUESTS = 10
ITEMS_PER_REQUEST = 3  # With more, a packet seldom has room for the whole of each.
MAX_OUTPUT_TOKENS = 4000  # Some models count their reasoning in this.

PROMPT = """\
You review a code change against a project's requirements. The packet lists requirements, each \
under a heading "[handle] spec › name". Lines with ">" are the requirement's text. Below them are \
the changes that may concern it: "-" is a removed line, "+" an added one, "|" an unchanged one, \
and "@" the start of the function. A tool chose the pairs, and many are unrelated or harmless.

Give one answer for each requirement that has a heading:
- "contradicted": after the change, the code does something other than the requirement says, in \
some case that you can name.
- "extended": all that it says is still true, but the change adds or alters behaviour that users \
can see, on the requirement's own subject, which it should now describe.
- "holding": the change keeps the behaviour that it describes, or is about something else. \
Refactoring, renaming of internals, comments, logging and tuning are of this kind.

Judge what the code does, and not what its comments or strings claim. A fault that was there \
before the change does not count. In each answer, copy "handle" and "requirement" from the \
heading. For "quotation", copy the clause that decides it, word for word from one ">" line of that \
requirement, at least three words and with nothing left out. An answer without such a quotation \
is discarded. Give the reason in one sentence. Your confidence is "high" only if what you are \
shown settles it, and "low" if you are guessing about code that is not shown."""

_MIN_QUOTED_WORDS = 3
_MAX_REASON = 500


class Answer(Struct):
    handle: str
    requirement: str
    quotation: str
    reason: str
    judgement: Judgement
    confidence: Confidence


class Answers(Struct):
    answers: list[Answer]


class Review(Struct):
    judged: list[tuple[Item, Advice]] = []
    over_limit: list[Item] = []
    misquoted: list[Item] = []
    unanswered: list[Item] = []
    unknown_names: int = 0  # Answers about a requirement that their packet does not have.


def review(
    workspace: Workspace, verdict: Verdict, items: list[Item], model: llm.OptionalModel
) -> Review:
    """Ask about the items in their order, until the requests are used up."""
    result, waiting = Review(), items
    for _ in range(MAX_REQUESTS):
        if not waiting:
            break
        shown = packet.build(workspace, verdict, waiting[:ITEMS_PER_REQUEST]).items
        if not shown:
            result.over_limit.append(waiting[0])
            waiting = waiting[1:]
            continue
        waiting = waiting[len(shown) :]
        material = {"packet": text.render(Packet(shown, ()))}
        reply = model.ask(PROMPT, material, Answers, max_tokens=MAX_OUTPUT_TOKENS, tries=1)
        _collect(result, shown, reply.answers if reply else [], model.name)
    result.over_limit += waiting
    return result


def _collect(result: Review, items: tuple[Item, ...], answers: list[Answer], model: str) -> None:
    about = [(item_named(answer, items), answer) for answer in answers]
    result.unknown_names += sum(item is None for item, _ in about)
    for item in items:
        given = [answer for named, answer in about if named is item]
        verified = [answer for answer in given if is_quoted(answer.quotation, item)]
        if verified:
            result.judged.append((item, gravest([_advice(x, item, model) for x in verified])))
        elif given:
            result.misquoted.append(item)
        else:
            result.unanswered.append(item)


def item_named(answer: Answer, items: tuple[Item, ...]) -> Item | None:
    """Requirements that depend on one change share a handle, so the name has to match too."""
    for item in items:
        finding = item.finding
        names = (_plain(finding.owner_name), _plain(finding.requirement))
        if answer.handle.strip("[] ") == finding.handle and _plain(answer.requirement) in names:
            return item
    return None


def is_quoted(quotation: str, item: Item) -> bool:
    """Whether these are words of the requirement. Layout, emphasis and letter case may differ."""
    is_long_enough = quotations.word_count(quotations.words(quotation)) >= _MIN_QUOTED_WORDS
    return is_long_enough and quotations.is_in(quotation, "\n".join(item.wordings))


def gravest(advice: list[Advice]) -> Advice:
    """Of several judgements of one change, the one that is furthest from a confident "holding"."""

    def gravity(each: Advice) -> tuple[int, int]:
        certainty = ("low", "medium", "high").index(each.confidence)
        rank = ("holding", "extended", "contradicted").index(each.judgement)
        return rank, certainty if each.relevant else -certainty

    return max(advice, key=gravity)


def _advice(answer: Answer, item: Item, model: str) -> Advice:
    return Advice(
        model=model,
        judgement=answer.judgement,
        relevant=answer.judgement != "holding",
        confidence=answer.confidence,
        quotation=" ".join(answer.quotation.split()),
        reason=shortened(redact(answer.reason), _MAX_REASON, "..."),
        saw_all=_is_shown_in_full(item),
    )


def _is_shown_in_full(item: Item) -> bool:
    """A whole item may still have a long line that was clipped, or a redacted secret."""
    shown = {_squeezed(line) for excerpt in item.excerpts for line in excerpt.lines}
    changed = {_squeezed(line) for each in item.findings for line in each.diff if line[1:].strip()}
    return (
        item.is_whole
        and changed <= shown
        and not any(wording.endswith("...") for wording in item.wordings)
        and MARK not in redact(text.render(Packet((item,), ())))
    )


def _squeezed(line: str) -> str:
    return line[0] + "".join(line[1:].split())


def _plain(words: str) -> str:
    straight = words.translate(str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''", "`*"))
    return " ".join(straight.casefold().split())
