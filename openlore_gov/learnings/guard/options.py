"""A command's options, each under one name however it was spelled."""

import re

from msgspec import Struct

_MESSAGE = "-m/--message: -F/--file:"
_SKIP = "--no-verify --verify"
_PATHS = "-p/--patch --pathspec-from-file="
_PACKAGES = "-w/--workspace= -C/--prefix= --dir= --cwd= -F/--filter="
_COPY = "-t/--target-directory= -S/--suffix="
# The spellings of an option are joined by `/`, and the last is its name. After it, `=` says that
# it takes a value, and `:` that the value is prose, even where it looks like a flag.
_TABLE = {
    "git commit": f"""{_MESSAGE} -n/--no-verify --verify -a/--all --dry-run -c: -C: -t/--template:
        --author: --date: --trailer: --fixup: --squash:""",
    "git merge": f"{_MESSAGE} {_SKIP} --abort --quit --no-commit --squash --ff --ff-only",
    **dict.fromkeys(("git tag", "git stash", "git notes"), _MESSAGE),
    **dict.fromkeys(("git cherry-pick", "git revert"), f"{_SKIP} -n/--no-commit --abort --quit"),
    "git am": "-n/--no-verify --verify --abort --quit --show-current-patch",
    **dict.fromkeys(("git pull", "git rebase"), f"{_SKIP} --abort --quit"),
    "git push": f"""{_SKIP} -f/--force --force-with-lease --force-if-includes -d/--delete
        -n/--dry-run --mirror --prune -o/--push-option:""",
    "git log": "--grep: -S: -G:",
    "git add": "-A/--all -f/--force -n/--dry-run",
    "git clean": "-f/--force -n/--dry-run -i/--interactive -e/--exclude=",
    "git checkout": f"{_PATHS} -f/--force -b= -B= --orphan= -t/--track -2/--ours -3/--theirs",
    "git switch": "-f/--force --discard-changes -c/--create= -C/--force-create= --orphan=",
    "git restore": f"{_PATHS} -S/--staged -W/--worktree -s/--source= --ours --theirs",
    "git reset": "--hard",
    "git branch": "-d/--delete -f/--force -r/--remotes -m/--move -c/--copy",
    "git rm": "-f/--force -n/--dry-run --cached",
    **dict.fromkeys(("git mv", "git worktree", "git prune"), "-f/--force -n/--dry-run"),
    **dict.fromkeys(("git submodule", "git checkout-index"), "-f/--force"),
    "git read-tree": "--reset -n/--dry-run",
    "git reflog": "-n/--dry-run",
    "git apply": "--check --stat --numstat --summary --apply --cached --index -R/--reverse",
    "git config": """--get --get-all --get-regexp -l/--list --unset --unset-all --remove-section
        --rename-section -f/--file= --type=""",
    "gh": "-t/--title: -b/--body: -n/--notes:",
    "openlore": "--reason: --note: --title: --rationale: --consequences: --requirement: --command:",
    "rm": "-r/-R/--recursive -f/--force",
    **dict.fromkeys(("cp", "mv", "ln"), _COPY),
    "install": f"{_COPY} -m/--mode= -o/--owner= -g/--group=",
    "rsync": "-n/--dry-run -e/--rsh= --exclude= --include=",
    "tee": "-a/--append",
    "truncate": "-s/--size= -r/--reference=",
    "touch": "-r/--reference= -d/--date= -t=",
    "sed": "-i/-I/--in-place -e/--expression= -f/--file=",
    **dict.fromkeys(("perl", "ruby"), "-i/--in-place -e= -E= -I= -M= -m= -r="),
    "awk": "-i/--include= -f/--file= -v= -F=",
    "yq": "-i/--inplace",
    "patch": "-i/--input= -p/--strip= --dry-run -R/--reverse",
    **dict.fromkeys(("curl", "sort"), "-o/--output="),
    "wget": "-O/--output-document=",
    "make": "-n/--just-print/--recon/--dry-run -C/--directory= -f/--file=",
    "just": "-n/--dry-run -s/--show=",
    **dict.fromkeys(("gradle", "gradlew"), "-m/--dry-run -x/--exclude-task="),
    **dict.fromkeys(("npm", "yarn", "bun"), _PACKAGES),
    "pnpm": "-C/--dir= -F/--filter=",
    "ansible-playbook": "-C/--check --syntax-check --list-hosts --list-tasks --list-tags",
    "vercel": """-v/--version -t/--token= -S/--scope= -e/--env= -b/--build-env= -m/--meta= --cwd=
        --target= -A/--local-config=""",
}
# These take any unambiguous start of a long option for the option, as git does.
_ABBREVIATING = ("git", "rm", "cp", "mv", "ln", "install", "tee", "truncate", "sed", "patch")
_WORD_FLAGS = ("find", "go", "java", "terraform", "tofu")  # To these, `-name` is one flag.


class Arguments(Struct):
    flags: set[str] = set()
    values: dict[str, str] = {}  # By flag.
    operands: list[str] = []  # Every word that is not a flag, except for prose values.
    # The operands that are not known to be a flag's value.
    positional: list[str] = []
    # The operands that follow no flag, and so cannot be one's value.
    plain: list[str] = []
    separated: list[str] = []  # The operands after `--`.


class Syntax:
    """The options of a program, or of a subcommand such as `git push`."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._names: dict[str, str] = {}
        self._valued: set[str] = set()
        self._prose: set[str] = set()
        for option in _TABLE.get(command, "").split():
            spellings = option.rstrip("=:").split("/")
            self._names |= dict.fromkeys(spellings, spellings[-1])
            if option.endswith(("=", ":")):
                self._valued.add(spellings[-1])
            if option.endswith(":"):
                self._prose.add(spellings[-1])

    def parse(self, words: list[str]) -> Arguments:
        arguments = Arguments()
        remaining, follows_flag = iter(words), False
        for word in remaining:
            if word == "--":
                arguments.flags.add(word)
                arguments.separated += remaining
                arguments.operands += arguments.separated
                arguments.positional += arguments.separated
            elif re.match(r"--?[^\s-]", word):
                flags, value = self._split(word)
                for flag in flags:
                    arguments.flags.discard(_opposite(flag))
                    arguments.flags.add(flag)
                if value is None and flags[-1] in self._valued:
                    value = next(remaining, "")
                if value is not None:
                    arguments.values[flags[-1]] = value
                if value and flags[-1] not in self._prose:
                    arguments.operands.append(value)
                follows_flag = value is None
            else:
                arguments.operands.append(word)
                arguments.positional.append(word)
                if not follows_flag:
                    arguments.plain.append(word)
                follows_flag = False
        return arguments

    def abbreviates(self, flag: str, option: str) -> bool:
        """Whether the program would take this flag as a shortened form of a long option."""
        is_known = flag in self._names
        is_start = len(flag) > 2 and flag.startswith("--") and option.startswith(flag)
        return is_start and not is_known and self._command.partition(" ")[0] in _ABBREVIATING

    def _split(self, word: str) -> tuple[list[str], str | None]:
        """The flags in a word, and the value that is joined to the last."""
        if word.startswith("--") or self._command in _WORD_FLAGS:
            flag, sign, value = word.partition("=")
            meant = {name for each, name in self._names.items() if self.abbreviates(flag, each)}
            name = meant.pop() if len(meant) == 1 else self._names.get(flag, flag)
            return [name], value if sign else None
        flags: list[str] = []
        for at, letter in enumerate(word[1:], 2):
            if flags and not letter.isalpha():
                return flags, word[at - 1 :].removeprefix("=")
            flags.append(self._names.get(f"-{letter}", f"-{letter}"))
            # Git's `-uno` and `-Skey` have a value only where it is joined.
            if flags[-1] in self._valued or (self._command == "git commit" and letter in "uS"):
                return flags, word[at:] or None
        return flags, None


def _opposite(flag: str) -> str:
    """The flag that this one cancels, such as `--no-force` for `--force`."""
    return f"--{flag[5:]}" if flag.startswith("--no-") else f"--no-{flag[2:]}"
