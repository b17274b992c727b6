"""How programs in C are written."""

from openlore_gov.code.conventions import ENV_KEY, OR_DEFAULT, Conventions, Definition, EnvRead

GETENV = EnvRead(rf"(?<![\w.>])(?:secure_)?getenv\({ENV_KEY}", default=rf"\){OR_DEFAULT}")


def _is_private(function: Definition) -> bool:
    return "static" in function.first_line.split()


CONVENTIONS = Conventions(env_reads=(GETENV,), is_private=_is_private)
