"""How programs in Java are written."""

from openlore_gov.code.conventions import ENV_KEY, OR_DEFAULT, OR_THROW, Conventions, EnvRead

SYSTEM_GETENV = (
    EnvRead(
        rf"\bSystem\.getenv\((?:\)\s*(?:\.get\(|\[))?{ENV_KEY}",
        default=rf"[)\]]{OR_DEFAULT}",
        required=rf"[)\]](?:!!|{OR_THROW})",
    ),
    EnvRead(rf"\bSystem\.getenv\(\)\s*\.getOrDefault\({ENV_KEY}", default=""),
)

CONVENTIONS = Conventions(
    env_reads=SYSTEM_GETENV,
    env_functions=("getenv",),
    called_implicitly=r"(read|write)Object(NoData)?|readResolve|writeReplace|finalize",
    folder_is_scope=True,
)
