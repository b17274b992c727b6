"""Asking the person at the terminal."""

import click


def prompt(question: str, default: str, at_end: str) -> str:
    """`at_end` is the answer once the input has run out."""
    try:
        return input(f"{question}: ").strip() or default
    except EOFError:
        click.echo()
        return at_end


def choose(question: str, letters: str, default: str, at_end: str) -> str:
    """It asks again until the answer starts with one of the letters."""
    while (answer := prompt(question, default, at_end)[:1].lower()) not in tuple(letters):
        pass
    return answer


def agrees(question: str, *, by_default: bool = True) -> bool:
    choices, default = ("Y/n", "y") if by_default else ("y/N", "n")
    return prompt(f"{question} [{choices}]", default, "n")[0].lower() == "y"
