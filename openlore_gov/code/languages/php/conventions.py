"""How programs in PHP are written."""

from openlore_gov.code.conventions import ENV_KEY, OR_DEFAULT, Conventions, EnvRead
from openlore_gov.code.languages.c.conventions import GETENV

CONVENTIONS = Conventions(
    env_reads=(
        GETENV,
        EnvRead(rf"\$_ENV\[{ENV_KEY}", default=rf"\]{OR_DEFAULT}"),
        EnvRead(rf"(?<![\w>:$])env\({ENV_KEY}", default=r",\s*(?!null\b)[^\s)]"),
    ),
    called_implicitly=r"__\w+",
)
