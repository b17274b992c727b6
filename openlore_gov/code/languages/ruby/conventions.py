"""How programs in Ruby are written."""

from openlore_gov.code.conventions import ENV_KEY, OR_DEFAULT, OR_THROW, Conventions, EnvRead

CONVENTIONS = Conventions(
    env_reads=(
        EnvRead(
            rf"\bENV\[{ENV_KEY}",
            default=rf"\](?:\.presence)?{OR_DEFAULT}",
            required=rf"\]{OR_THROW}",
        ),
        EnvRead(
            rf"\bENV\.fetch[( ]{ENV_KEY}", default=r",|\)\s*(?:\{|do\b)(?!\s*raise)", required=""
        ),
    ),
    called_implicitly=(
        r"initialize\w*|\w+_missing\??|included|extended|prepended|inherited|to_\w+|\W+"
    ),
)
