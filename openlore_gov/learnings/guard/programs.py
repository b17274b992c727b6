"""A program's name, however it is written."""

import functools
import re

_ALIASES = {
    "openlore-gov": "openlore",
    "openlore_gov": "openlore",
    "pip3": "pip",
    "python3": "python",
    "pre_commit": "pre-commit",
    "gsed": "sed",
    "gawk": "awk",
    # PowerShell's and cmd's.
    **dict.fromkeys(("remove-item", "del", "erase"), "rm"),
    "move-item": "mv",
    "copy-item": "cp",
    "set-location": "cd",
}


@functools.lru_cache(maxsize=1024)
def name_of(word: str) -> str:
    """The program's name without its folder, Windows' extension or a package's version.

    It is in lower case, since macOS and Windows find a program in any letter case.
    """
    name = re.split(r"[/\\]", word)[-1].lower()
    name = re.sub(r"\.(?:exe|cmd|bat)$|(?<=.)@(?:latest|next|[\d.^~]+)$", "", name)
    return _ALIASES.get(name, name)
