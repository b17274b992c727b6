"""How programs in TypeScript and JavaScript are written."""

from openlore_gov.code.conventions import ENV_KEY, OR_DEFAULT, Conventions, Definition, EnvRead

ENV_OBJECT = r"(?<![\w.])(?:process|Bun|import\.meta)\.env"


def _is_private(function: Definition) -> bool:
    return not (function.is_method or function.is_embedded or "export" in function.first_line)


CONVENTIONS = Conventions(
    env_reads=(
        EnvRead(
            rf"{ENV_OBJECT}\??\.(?P<name>[A-Za-z_]\w*)\b(?!\()",
            default=OR_DEFAULT,
            required=r"!(?!=)",
        ),
        EnvRead(rf"{ENV_OBJECT}\[{ENV_KEY}", default=rf"\]{OR_DEFAULT}", required=r"\]!(?!=)"),
        EnvRead(rf"\bDeno\.env\.get\({ENV_KEY}", default=rf"\){OR_DEFAULT}", required=r"\)!(?!=)"),
    ),
    is_private=_is_private,
)
