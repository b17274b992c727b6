"""The commands that a shell line would run, read with the bash grammar. Nothing is run."""

import os
import re
import shlex

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from openlore_gov.code import grammars
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import folders
from openlore_gov.learnings.guard import launchers, programs, wrappers

MAX_BYTES = 1024 * 1024
_MAX_DEPTH = 12
_MOST_ROUNDS = 200  # Of all loops in a line. Past that, a loop's first value stands for all.
_MOST_SOURCES = 16  # Only the latest commands of a longer pipeline are remembered.
_HEREDOC = r"(?<!<)<<-?[ \t]*['\"\\]?(\w+)['\"]?"
_WRITING = (">", ">>", ">|", "&>", "&>>")
_SEPARATE = ("subshell", "command_substitution", "process_substitution")


class Command(Struct):
    words: list[str]
    folder: str
    environment: dict[str, str]  # What the line itself sets. An unset variable is empty.
    stdin: str = ""  # As far as the line tells.
    writes: dict[str, bool] = {}  # The files that it is redirected to, and whether it appends.
    reads: str = ""  # The file that its input is redirected from.
    lister: "Command | None" = None  # The command that lists the files for its `{}`.
    # The commands whose output it gets: through a pipe, a substitution or a file that it copies.
    sources: "tuple[Command, ...]" = ()

    @property
    def program(self) -> str:
        return programs.name_of(self.words[0]) if self.words else ""

    @property
    def output(self) -> str:
        """What the command prints, for the few whose output is known without running them."""
        if self.program == "echo":
            words = [word for word in self.words[1:] if word not in ("-n", "-e")]
            return " ".join(words).replace("\\n", "\n")
        if self.program == "printf":
            return "\n".join(self.words[1:]).replace("\\n", "\n")
        if self.words == ["git", "rev-parse", "--show-toplevel"]:
            return folders.work_tree(self.folder) or ""
        if self.words[:-1] == ["git", "rev-parse"] and self.words[-1].endswith("-dir"):
            return folders.common_dir(self.folder) or ""
        if self.words == ["pwd"]:
            return self.folder
        return self.stdin if self.program in ("cat", "tee") else ""

    def path(self, word: str) -> str:
        return os.path.normpath(os.path.join(self.folder, os.path.expanduser(word)))


class _Shell(Struct):
    """The state of the shell at one point of a line."""

    folder: str
    variables: dict[str, str]
    exported: set[str]
    depth: int
    lister: Command | None = None
    is_guess: bool = False  # It reads a quoted word that may be no command at all.
    sources: tuple[Command, ...] = ()  # The earlier commands of the pipeline.

    def copy(self) -> "_Shell":
        return replace(self, variables=dict(self.variables), exported=set(self.exported))


def commands(text: str, folder: str) -> list[Command]:
    """The commands in a line, with those that they start or may start, as `sudo` and `sh -c` do."""
    if len(text) > MAX_BYTES:
        raise OpenloreError(f"the command is over the limit of {MAX_BYTES >> 20} MiB. Split it")
    reader = _Reader()
    try:
        reader.script(text, _Shell(folder, {"PWD": folder}, set(), 0))
    except RecursionError:
        raise OpenloreError("the command is nested too deeply. Split it") from None
    return reader.found


class _Reader:
    def __init__(self) -> None:
        self.found: list[Command] = []
        self._expanded = self._rounds = 0
        self._latest: Command | None = None  # What a pipe would come from.
        self._writers: dict[str, Command] = {}  # By the file that each is redirected to.

    def script(self, text: str, shell: _Shell) -> None:
        if shell.depth > _MAX_DEPTH:
            raise OpenloreError(f"the command starts shells more than {_MAX_DEPTH} deep")
        roots = [_parse(text)]
        if roots[0].has_error:  # The grammar misreads some lines that start a here-document.
            text = _with_here_strings(text)
            roots = [_parse(text)]
        if roots[0].has_error:  # One line that cannot be read must not hide the others.
            roots += map(_parse, re.split(r"\n|;|&&|\|\|", text))
        for root in roots:
            self._walk(root, shell, "", [])

    def _walk(self, node: Node, shell: _Shell, stdin: str, redirects: list[Node]) -> str:
        """Collect the node's commands, and return what it prints, where that is known.

        The redirections apply to its last command.
        """
        parts = node.named_children
        if node.type == "command":
            return self._command(parts + redirects, shell, stdin)
        if node.type == "redirected_statement":
            body = node.child_by_field_name("body")
            rest = [part for part in parts if part != body] + redirects
            if body:
                return self._walk(body, shell, stdin, rest)
            return self._command(rest, shell, stdin)
        if node.type in ("variable_assignment", "declaration_command", "unset_command"):
            self._assign(node, shell)
            return ""
        if node.type == "for_statement" and node.children_by_field_name("value"):
            return self._loop(node, shell, stdin, redirects)
        if node.type in _SEPARATE:
            shell = shell.copy()
        is_chain = node.type in ("list", "pipeline", "negated_command")
        printed, outer_sources, first = "", shell.sources, len(self.found)
        for child in _flattened(node):
            own_redirects = redirects if is_chain and child == parts[-1] else []
            output = self._walk(child, shell, stdin, own_redirects)
            if node.type == "pipeline":
                stdin = printed = output
                shell.sources = outer_sources + self._found_since(first)
            else:
                printed += output
        if redirects and not is_chain:
            shell.sources = outer_sources + self._found_since(first)
            self._command(redirects, shell, printed, ["cat"])
        shell.sources = outer_sources
        return printed

    def _found_since(self, index: int) -> tuple[Command, ...]:
        return tuple(self.found[max(index, len(self.found) - _MOST_SOURCES) :])

    def _loop(self, node: Node, shell: _Shell, stdin: str, redirects: list[Node]) -> str:
        name, printed = _text(node.named_children[0]), ""
        values = [self._word(each, shell) for each in node.children_by_field_name("value")]
        if values[0].startswith("$(find "):
            values, shell.lister = [wrappers.LISTED], self._latest
        for at, value in enumerate(values):
            self._rounds += 1
            if at and self._rounds > _MOST_ROUNDS:
                break
            shell.variables[name] = value
            printed += self._walk(node.named_children[-1], shell, stdin, [])
        if redirects:
            self._command(redirects, shell, printed, ["cat"])
        return printed

    def _assign(self, node: Node, shell: _Shell) -> None:
        keyword = node.children[0].type
        assignments = [node] if node.type == "variable_assignment" else node.named_children
        for assignment in assignments:
            name, value = self._assignment(assignment, shell)
            if value is not None or keyword == "unset":
                shell.variables[name] = value or ""
            if keyword in ("export", "declare", "typeset", "unset"):
                shell.exported.add(name)

    def _assignment(self, node: Node, shell: _Shell) -> tuple[str, str | None]:
        if node.type != "variable_assignment":
            return _text(node), None
        value = node.child_by_field_name("value")
        return _text(node.children[0]), self._word(value, shell) if value else ""

    def _command(
        self, parts: list[Node], shell: _Shell, stdin: str, words: list[str] | None = None
    ) -> str:
        exported = {
            name: value for name, value in shell.variables.items() if name in shell.exported
        }
        command = Command(words or [], shell.folder, exported, stdin, {})
        command.lister, earlier = shell.lister, self._latest
        following: list[Node] = []  # The commands after `<<EOF` on its line.
        waiting, end, first = parts[::-1], -1, len(self.found)
        while waiting:
            node = waiting.pop()
            if node.type == "variable_assignment" and not command.words:
                name, value = self._assignment(node, shell)
                command.environment[name] = value or ""
            elif node.type == "file_redirect":
                target, *rest = node.children_by_field_name("destination") or [node]
                waiting += rest[::-1]
                if sign := next((each.type for each in node.children if each.type in _WRITING), ""):
                    command.writes[command.path(self._word(target, shell))] = sign.endswith(">>")
                elif node.children[0].type == "<":
                    command.reads = command.path(self._word(target, shell))
            elif node.type == "herestring_redirect":
                command.stdin = self._word(node.named_children[-1], shell)
            elif node.type == "heredoc_redirect":
                command_parts, later = self._heredoc(node, command, shell)
                waiting += command_parts[::-1]
                following += later
            elif node.type != "comment":
                word = self._word(node, shell)
                is_variable = re.match(r"""\$(?!')|"\$@"$""", _text(node))
                if node.start_byte == end + 2 and _is_continued(node):
                    command.words[-1] += word
                else:
                    command.words += word.split() if is_variable else _braced(word, _text(node))
                end = node.end_byte
        command.sources = shell.sources + self._found_since(first)
        if command.program in ("cp", "mv"):
            for file in map(command.path, command.words[1:-1]):
                if writer := self._writers.get(file):
                    command.sources = (*writer.sources[-_MOST_SOURCES:], writer)
        self._writers |= dict.fromkeys(command.writes, command)
        if "xargs" in command.words and not command.reads:
            command.lister = earlier
        elif command.program == "read" and earlier and earlier.program == "find":
            shell.variables[command.words[-1]], shell.lister = wrappers.LISTED, earlier
        printed = self._run(command, shell)
        self._latest = command
        for each in following:
            printed = self._walk(each, shell, printed, [])
        return printed

    def _heredoc(
        self, node: Node, command: Command, shell: _Shell
    ) -> tuple[list[Node], list[Node]]:
        """Make a here-document the command's input.

        The grammar files the rest of the line after `<<EOF` under this node. That is returned in
        two lists: more parts of the same command, and the commands that follow it.
        """
        command_parts = [
            *node.children_by_field_name("argument"),
            *node.children_by_field_name("redirect"),
        ]
        following = []
        for child in node.named_children:
            if child.type == "heredoc_body":
                command.stdin = _text(child)
                self._walk(child, shell, "", [])
            elif child not in command_parts and not child.type.startswith("heredoc"):
                following.append(child)
        return command_parts, following

    def _run(self, command: Command, shell: _Shell, depth: int = 0) -> str:
        """Collect a command and all that it starts, and return what it prints."""
        if depth > _MAX_DEPTH:
            raise OpenloreError(f"the command is wrapped more than {_MAX_DEPTH} deep")
        program, words = command.program, command.words
        if shell.is_guess and not launchers.takes_text(program):
            command.writes.clear()  # The `>` of `size > 3` writes nothing.
        self.found.append(command)
        if program in ("cd", "pushd"):
            target = next((word for word in words[1:] if not word.startswith("-")), "~")
            shell.folder = shell.variables["PWD"] = command.path(target)
        elif (script := wrappers.script_of(program, words, command.stdin)) is not None:
            inner = _inner_shell(command, shell)
            if script in words:
                inner.variables |= _parameters(words[words.index(script) + 1 :])
            self.script(script, inner)
        elif started := wrappers.unwrapped(program, words):
            printed = ""
            for wrapped in started:
                inner_command = replace(
                    command,
                    words=wrapped.words,
                    folder=command.path(wrapped.folder),
                    environment=command.environment | wrapped.environment,
                    lister=command if program == "find" else command.lister,
                )
                printed += self._run(inner_command, shell, depth + 1)
            return printed
        elif words and (not shell.is_guess or launchers.has_marker(words)):
            self._launch(command, shell, depth)
        return command.output

    def _launch(self, launcher: Command, shell: _Shell, depth: int) -> None:
        for each in launchers.launched_by(launcher.words, launcher.folder):
            command = replace(launcher, environment=launcher.environment | each.environment)
            if isinstance(each, launchers.Script):
                inner = _inner_shell(command, shell)
                inner.is_guess = not each.is_marked
                self.script(each.text, inner)
            elif each.is_final:
                self._run(replace(command, words=each.words), shell.copy(), depth + 1)
            else:
                self.found.append(replace(command, words=each.words, writes={}))

    def _word(self, node: Node, shell: _Shell) -> str:
        """A word without its quotes, and expanded. What cannot be known stays as it was written."""
        text, kind = _text(node), node.type
        if kind in ("word", "string_content"):
            escaped = r"\\(.)" if kind == "word" else r'\\([$`"\\])|\\\n'
            return re.sub(escaped, lambda match: match[1] or "", text)
        if kind == "raw_string":
            return text[1:-1]
        if kind == "ansi_c_string":
            escapes = text[2:-1].encode("latin-1", "backslashreplace")
            plain = escapes.decode("unicode_escape", "replace").encode(errors="replace").decode()
            return plain.partition("\0")[0]
        if kind in ("simple_expansion", "expansion") and text.strip("${}") in shell.variables:
            value = shell.variables[text.strip("${}")]
            self._expanded += len(value)  # Each `A=$A$A` doubles it.
            if self._expanded > MAX_BYTES:
                raise OpenloreError(f"the command's variables come to over {MAX_BYTES >> 20} MiB")
            return value
        if kind in ("string", "concatenation", "command_name"):
            raw, pieces = node.text or b"", []
            quote_length = 1 if kind == "string" else 0
            position = quote_length
            for each in node.named_children:
                pieces.append(raw[position : each.start_byte - node.start_byte].decode())
                pieces.append(self._word(each, shell))
                position = each.end_byte - node.start_byte
            return "".join(pieces) + raw[position : len(raw) - quote_length].decode()
        printed = self._walk(node, shell, "", [])
        if named := re.fullmatch(r"(?:\$\(|`)(?:which|command -v) ([\w.-]+)[)`]", text):
            return named[1]
        return printed.rstrip("\n") if kind == "command_substitution" and printed else text


def _inner_shell(command: Command, shell: _Shell) -> _Shell:
    """The shell in which a command runs its script."""
    variables, exported = shell.variables | command.environment, set(command.environment)
    depth = shell.depth + 1
    return _Shell(
        command.folder, variables, exported, depth, command.lister, shell.is_guess, command.sources
    )


def _parameters(words: list[str]) -> dict[str, str]:
    """`$0`, `$1` and `$@`, from the words after the script of `sh -c`."""
    return {str(at): word for at, word in enumerate(words)} | {"@": " ".join(words[1:])}


def _with_here_strings(text: str) -> str:
    """The text with each here-document rewritten as a here-string."""
    lines, rewritten, at = text.split("\n"), [], 0
    last = {line.lstrip("\t"): n for n, line in enumerate(lines)}
    while at < len(lines):
        line, at = lines[at], at + 1
        starts = (each for each in re.finditer(_HEREDOC, line) if last.get(each[1], -1) >= at)
        if start := next(starts, None):
            end = next(n for n in range(at, len(lines)) if lines[n].lstrip("\t") == start[1])
            body = shlex.quote("".join(f"{each}\n" for each in lines[at:end]))
            line, at = f"{line[: start.start()]}<<< {body}{line[start.end() :]}", end + 1
        rewritten.append(line)
    return "\n".join(rewritten)


def _braced(word: str, written: str) -> list[str]:
    """Expand the braces in an unquoted word: `a{,.bak}` is two words."""
    match = re.fullmatch(r"([^{]*)\{([^{}]*,[^{}]*)\}([^}]*)", word)
    if match is None or word != written:
        return [word]
    return [match[1] + choice + match[3] for choice in match[2].split(",")]


def _flattened(node: Node) -> list[Node]:
    """A node's children, with `a && b && c` as one list. It nests too deeply for recursion."""
    later: list[Node] = []
    while node.type == "list" and node.named_children[0].type == "list":
        node, *rest = node.named_children
        later += rest[::-1]
    return node.named_children + later[::-1]


def _is_continued(node: Node) -> bool:
    """Whether only a backslash and a line end part it from the word before."""
    parent = node.parent
    start = node.start_byte - parent.start_byte if parent else 0
    return bool(parent and parent.text and parent.text[start - 2 : start] == b"\\\n")


def _parse(text: str) -> Node:
    text = text.replace("\0", "")  # As bash does.
    text = re.sub(r" - (?=<<)", " '-' ", text)  # The grammar would lose this word.
    return grammars.parse("bash", text.replace("\r\n", "\n").encode(errors="replace") + b"\n")


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
