"""How programs in C++ are written."""

from openlore_gov.code.conventions import Conventions
from openlore_gov.code.languages.c.conventions import GETENV

CONVENTIONS = Conventions(env_reads=(GETENV,))
