"""How programs in Go are written."""

from openlore_gov.code.conventions import ENV_KEY, Conventions, Definition, EnvRead


def _is_private(function: Definition) -> bool:
    return function.name[0].islower()


CONVENTIONS = Conventions(
    env_reads=(EnvRead(rf"\bos\.(?:Getenv|LookupEnv)\({ENV_KEY}"),),
    env_functions=("Getenv", "LookupEnv"),
    called_implicitly="init",
    is_private=_is_private,
    undeclared_interfaces=True,
    folder_is_scope=True,
)
