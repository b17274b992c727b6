"""How programs in Rust are written."""

from openlore_gov.code.conventions import ENV_KEY, Conventions, Definition, EnvRead


def _is_private(function: Definition) -> bool:
    return not function.is_method and "pub" not in function.first_line.replace("(", " ").split()


CONVENTIONS = Conventions(
    env_reads=(
        EnvRead(
            rf"\b(?:env|dotenvy?)::var(?:_os)?\({ENV_KEY}",
            default=r"\)(?:\s*\.ok\(\))?\s*\.(?:unwrap_or|map_or)",
            required=r"\)\s*(?:\?|\.(?:unwrap|expect)\()",
        ),
        EnvRead(rf"\benv!\({ENV_KEY}", required=""),
        EnvRead(rf"\boption_env!\({ENV_KEY}", default=r"\)\s*\.unwrap_or"),
    ),
    is_private=_is_private,
    undeclared_interfaces=True,
)
