"""How well durable corrections are found, on model-labelled prompts.

Given git repositories instead, it counts what the prompts in their `.specstory/history` give.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from openlore_gov.learnings import asking, detection, turns

PROMPTS = Path(__file__).parent / "prompts"
FINDERS = {"agent is asked": asking.may_correct, "patterns propose": detection.outright}


def score(name: str, finder: Callable[[str], object]) -> tuple[int, int, int]:
    """How many were rightly found, how many were found, and how many there are."""
    cases = map(json.loads, (PROMPTS / f"{name}.jsonl").read_text().splitlines())
    pairs = [(bool(finder(each["prompt"])), each["durable"]) for each in cases]
    return sum(map(all, pairs)), sum(x for x, _ in pairs), sum(x for _, x in pairs)


def published_prompts(repository: str) -> list[str]:
    """The distinct prompts in the latest version of each chat that a repository has ever held."""

    def git(*words: str, stdin: str = "") -> str:
        command = ["git", "-C", repository, *words]
        done = subprocess.run(command, input=stdin.encode(), capture_output=True, check=True)
        return done.stdout.decode(errors="replace").replace("\r\n", "\n")

    options = ("--all", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AM", "--format=")
    changes = git("log", *options, "--", ".specstory/history").splitlines()
    blobs = {line.partition("\t")[2]: line.split()[3] for line in reversed(changes)}
    chats = git("cat-file", "--batch", stdin="\n".join(blobs.values()))
    said = re.findall(r"(?ms)^_\*\*User[^\n]*\*\*_\n(.*?)^---$", chats)
    return [*filter(None, dict.fromkeys(map(turns.own_words, said)))]


def main() -> None:
    if repositories := sys.argv[1:]:
        prompts = [each for path in repositories for each in published_prompts(path)]
        for what, finder in FINDERS.items():
            print(f"{what:<17} {sum(bool(finder(x)) for x in prompts)} of {len(prompts)} prompts")
        return
    for name in ("tuning", "held_out"):
        for what, finder in FINDERS.items():
            right, found, durable = score(name, finder)
            print(
                f"{name:<9} {what:<17} precision {right / found:.2f} ({right} of {found}), "
                f"recall {right / durable:.2f} ({right} of {durable})"
            )


if __name__ == "__main__":
    main()
