"""How programs in Python are written."""

from openlore_gov.code.conventions import ENV_KEY, Conventions, EnvRead

CONVENTIONS = Conventions(
    env_reads=(
        EnvRead(rf"(?<!del )(?<![\w.])(?:\w*os\.)?environ\[{ENV_KEY}", required=""),
        EnvRead(
            rf"(?<![\w.])(?:\w*os\.)?(?:getenv|environ\.(?:get|setdefault))\({ENV_KEY}",
            default=r",\s*(?!(?:default\s*=\s*)?None\b)[^\s)]|(?:,\s*None\s*)?\)\s*or\b",
        ),
    ),
    called_implicitly=r"__\w+__",
    indented_blocks=True,
)
