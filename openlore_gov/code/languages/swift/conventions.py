"""How programs in Swift are written."""

from openlore_gov.code.conventions import ENV_KEY, OR_DEFAULT, Conventions, EnvRead
from openlore_gov.code.languages.c.conventions import GETENV

CONVENTIONS = Conventions(
    env_reads=(
        GETENV,
        EnvRead(
            rf"\bprocessInfo\.environment\[{ENV_KEY}", default=rf"\]{OR_DEFAULT}", required=r"\]!"
        ),
    ),
    called_implicitly="(de)?init",
    folder_is_scope=True,
)
