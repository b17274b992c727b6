"""Asking the agent that was corrected to word the rule itself.

The agent has the conversation, so it can tell a convention from a one-off far better than a pattern
can. The patterns here only decide whether the question is worth a line of its context.
"""

import re

from openlore_gov.learnings import cues

_REQUEST = (
    "If this prompt sets a rule for how to work in this repository that will hold in unrelated "
    "later tasks, call openlore's `remember`{otherwise} with the rule alone, as one sentence that "
    "stands by itself. Most prompts do not: for a one-off fix, a bug report or how a feature "
    "should behave, do nothing and do not mention this."
)
_WITHOUT_TOOL = " (without that tool: `openlore-gov learnings add RULE`)"
_READ_AT_EACH_END = 600  # The middle of a long prompt is mostly a specification or a pasted log.
_PASTED = r'(?ms)(```|""").*?(?:\1|\Z)|^(?:>|\t| {4}(?![-*]))[^\n]*'

_START = r"(?:^|[,:;] |\b(?:please|pls|and|but|so|also|just|let'?s) )"
_SIGNS = (
    # It rejects what the agent did.
    r"\A(?:no+|not|nope|nah|wrong|ugh)\b(?! (?:problem|worries|thanks|sure|working))",
    r"\b(?:that|this)(?:'?s| is)(?: not|n'?t) (?:how|where|the way|right|correct)",
    r"\bi (?:\w+ )?(?:told|asked) you|\bi said\b|\bi did(?:n'?t| not) ask|\bhow many times\b",
    r"\bwhy (?:did|do|are|would)(?:n'?t)? (?:you|we)\b",
    r"\byou (?:keep|forgot|always|never|should|must|can'?t|are not|(?:'re |are )?supposed)",
    # It forbids something, or puts one thing in place of another.
    rf"{_START}(?:don'?t|do not|never|stop|quit|avoid|no more|always|only use|prefer)\b",
    r"\b(?:use|using|run|call|import|write|put|name|go(?:es)?|it'?s)\b.{1,80}"
    r"\b(?:not|never|instead|rather than|over)\b",
    r"^(?!.*\b(?:is|are|was|do|does|did|still|it'?s|why|or) not\b)(?:\S+ ){1,4}not \S+(?: \S+)?$",
    r"\binstead of\b.{1,80}\buse\b",
    rf"{_START}use \S+(?: \S+){{0,3}}$",
    r"\bi (?:don'?t|do not|never) (?:want|like) (?:you|to use|using|any)|\bi prefer\b",
    # It says how the team works.
    r"\bwe(?:'re| are)? (?:only |now |already )?(?:use|using|prefer|keep|put|follow|name|write)\b",
    r"\bwe (?:always|never|only|don'?t|do not|no longer|already have|agreed|avoid)\b",
    r"\bwe(?:'ve| have)\b.{1,60}\bfor (?:that|this|these|those|it)\b",
    r"\b(?:should|must|to) (?:always|never|only)\b|\bmust\b|\b(?:belongs?|lives?) in\b",
    r"\b(?:conventions?|policy|our standard|forbidden|banned|off.limits|remember|keep in mind)\b",
    r"\b(?:whenever|every ?time|each time|any ?time|when) you\b|\baround here\b",
    r"\b(?:in|for|across) (?:this|our|the whole) (?:repo|code ?base|project)",
    r"\b(?:on|in) (?:this|our) team\b|\b(?:from now|in (?:the )?future|i'd rather you)\b",
    rf"(?:{cues.EACH}).{{0,100}}{cues.OBLIGATION}",
    cues.CUSTOM,
    cues.HABIT,
    cues.GENERAL,
    cues.EVERYWHERE,
    rf"\b(?:{cues.LASTING})|{cues.LASTING_UNSPACED}",
    # The same in other languages.
    r"\b(?:nunca|siempre|sempre|jamais|toujours|niemals|immer|nicht mehr|никогда|всегда|вместо)\b",
    r"\b(?:no uses|não use|n'utilise|en vez de|em vez de|au lieu de|statt|не используй)",
    r"不要|别用|不准|必须|而不是|ないで|必ず|ではなく|하지 ?마|항상|말고",
)


def may_correct(prompt: str) -> bool:
    """Whether a prompt may be a correction or lay down a rule. It errs towards yes."""
    text = re.sub(_PASTED, "", prompt.replace("\u2019", "'")).strip().lower()
    if len(text) > 2 * _READ_AT_EACH_END:
        text = f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}"
    sentences = "\n".join(each.strip("-*• \r.!") for each in re.split(r"\n|(?<=[.!?]) ", text))
    return any(re.search(sign, sentences, re.MULTILINE) for sign in _SIGNS)


def request(mode: str) -> str:
    """The line for the agent.

    In automatic mode `learnings add` approves what a person types, and only a variable of the shell
    tells a person from an agent. So the agent is not pointed to it then.
    """
    return _REQUEST.format(otherwise="" if mode == "automatic" else _WITHOUT_TOOL)
