"""Taking the complaint out of a correction, which leaves the rule."""

import re

_BREAK = r"((?:[,.;:!?]+|\s[-\u2013]+)\s+|\s*\u2014\s*)"
_TOLD = (
    r"(?:(?:as|like) )?i(?:'ve| have)? (?:already |just )?(?:told you|asked you|said)"
    r"(?: (?:this|that|so|before|already|earlier|twice|\w+ times))*"
    r"|how (?:many times|often) (?:do|have|must) i (?:(?:have|need) to )?"
    r"(?:tell you|told you|say|said|ask|repeat)(?: (?:this|it|myself))?"
    r"|i keep (?:telling you|saying|having to (?:say|tell you))(?: (?:this|it))?"
    r"|for the (?:last|\w+th|second|third) time"
)
_WRONG = r"(?:(?:all|just|still|so|totally|completely) )?(?:wrong|incorrect|broken|bad|a mess)"
# A whole clause that says nothing of what to do.
_COMPLAINT = "|".join(
    (
        r"(?:(?:no+|nope|nah|ugh+|argh+|oh|wait|stop|wtf|ffs|jesus|god|dude|seriously|come on|damn"
        rf"|dammit|damn it|not|once|yet|again|{_WRONG}) ?)+",
        rf"(?:that|this|it)(?:'?s| is| was) {_WRONG}(?: again)?",
        r"(?:that|this|it)(?:'?s| is| was)(?: still)?(?: not|n'?t) "
        r"(?:right|correct|it|ok(?:ay)?|what (?:i|we) .*"
        r"|how we (?:work|do (?:it|things))(?: here)?)",
        r"(?:that|this|it)(?:'?s| is) (?:getting \w+|the \w+ time\b.*)|not like (?:that|this)",
        r"stop (?:doing )?(?:it|that|this)|(?:i'?m|i am) (?:so )?(?:tired|sick) of .*",
        r"you(?:'ve| have)? (?:just |still )?"
        r"(?:(?!embed )\w+[^e ]ed|did(?:n'?t)?|done|broke|forgot"
        r"|got(?! to )|ran|wrote|made|left) .*",
        r"you keep \w+ing\b.*|you(?:'re| are) (?:still|wrong|not listening)\b.*",
        r"you(?!.*\b(?:must|should|never|not|can|will|always|to|don'?t)\b).* again",
        r"why (?:did|do|are|would)(?:n'?t)? you .*",
        _TOLD,
    )
)
_LEAD = rf"(?i)^(?:{_TOLD})(?: that| to| (not) to)? (?=\w)"
# What is left would mean nothing without the complaint.
_POINTS_BACK = (
    r"(?i)^(?:not|then|or|which)\b|\b(?:it|that|this|them|those|there)\b(?! (?:repo|project|code))"
)


def dropped(text: str) -> str:
    """Return a statement without the clauses at its ends that only complain.

    A complaint stays if the rest refers to it, as in "You edited dist again. Never do that."
    """
    parts = re.split(_BREAK, text.strip())
    start, end = 0, len(parts)
    while end - start > 1 and _complains(parts[start], "".join(parts[start + 2 : end])):
        start += 2
    while end - start > 1 and _complains(parts[end - 1], ""):
        end -= 2
    rule = re.sub(_LEAD, lambda told: "Do not " if told[1] else "", "".join(parts[start:end]))
    is_shorter = rule != text.strip() and re.search(r"\w", rule)
    return as_sentence(rule) if is_shorter else text


def as_sentence(text: str) -> str:
    """Give a text a capital letter and a full stop. A name, such as a tool's, keeps its case."""
    text = text.rstrip("?!, ")
    if re.match(r"[a-z']+,? ", text) and not re.match(r"\w+ (?:is|not|only)\b", text):
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", ":", "\u3002")) else f"{text}."


def _complains(clause: str, rest: str) -> bool:
    plain = clause.replace("\u2019", "'").lower().rstrip(".!? ")
    names_the_mistake = plain.startswith(("you", "why"))
    if names_the_mistake and re.search(_POINTS_BACK, rest):
        return False
    return re.fullmatch(_COMPLAINT, plain) is not None
