"""How programs in C# are written."""

from openlore_gov.code.conventions import ENV_KEY, OR_DEFAULT, OR_THROW, Conventions, EnvRead

CONVENTIONS = Conventions(
    env_reads=(
        EnvRead(
            rf"\bEnvironment\.GetEnvironmentVariable\({ENV_KEY}",
            default=rf"\){OR_DEFAULT}",
            required=rf"\){OR_THROW}",
        ),
    ),
    folder_is_scope=True,
)
