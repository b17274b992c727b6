"""How programs in Kotlin are written."""

from openlore_gov.code.conventions import Conventions
from openlore_gov.code.languages.java.conventions import SYSTEM_GETENV

CONVENTIONS = Conventions(env_reads=SYSTEM_GETENV, folder_is_scope=True)
