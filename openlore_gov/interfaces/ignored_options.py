"""The npm tool openlore's flags and tool parameters that are accepted here and have no effect.

The user is told so, with the reason given here. docs/from-openlore.md lists them.
"""

from collections.abc import Mapping

_FROM_WORK_TREE = "the graph is made from the work tree"
_ONE_REPOSITORY = "Each repository is read by itself: name another with `directory`"
_NO_PLANS = "Work is not planned here. For what each task touches, call orient"
_NO_VALUES = "Calls are followed, and values are not"
_FIXED_PAGES = "Pages have a fixed size: follow nextCursor"

# By command. A flag that takes a value ends with `=`.
FLAGS = {
    "analyze": {
        "--reanalyze": "every run looks for changes. See --force",
        "--reindex-specs": "specs need no index",
        "--wait": "several runs may go on at once",
    },
    "connect": {"-y --yes": "connect asks nothing", "--no-analyze": "connect builds no index"},
    "doctor": {"--yes": "doctor asks nothing"},
    "drift": {"--memory-scope=": "there are no memory findings"},
    "generate": {"--analysis=": _FROM_WORK_TREE},
    "mcp": {
        "--daemon": "servers share the index on disk, with no daemon",
        "--watch-debounce=": "changes are read at the next call",
        "--watch-no-embed": "only a search makes vectors",
    },
    "view": {"--analysis=": _FROM_WORK_TREE},
}

# For any tool. Each has the value that asks for what is done anyway, which needs no notice.
PARAMETERS: dict[str, tuple[object, str]] = {
    "declaredFootprint": ({}, _NO_PLANS),
    "directResolvedOnly": (False, "Callbacks and calls through a base class always count"),
    "federation": (False, _ONE_REPOSITORY),
    "federationRepos": ([], _ONE_REPOSITORY),
    "maxItems": (None, _FIXED_PAGES),
    "maxResponseBytes": (None, _FIXED_PAGES),
    "mode": (None, "This finds functions and classes. For literal text, use git grep"),
    "peerFootprints": ([], _NO_PLANS),
    "rankBy": ("distance", "There is one order"),
    "responseFormat": ("detailed", "There is one form. To shorten it, give a tokenBudget"),
    "useCallDistance": (True, "There is one way to rank paths"),
    "valueLevel": (False, _NO_VALUES),
    "valueParam": ("", _NO_VALUES),
}

SWITCHING_HINT = "If you come from the npm tool openlore, see docs/from-openlore.md in the manual."


def ignored_parameters(given: Mapping[str, object]) -> dict[str, str]:
    """The arguments that asked for more than the answer gives, each with the reason."""
    return {
        name: why
        for name, (usual, why) in PARAMETERS.items()
        if given.get(name) not in (None, usual)
    }
