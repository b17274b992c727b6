"""Language models behind one interface. A provider's library loads with its first request."""

from openlore_gov.foundation.llm.choice import connect, for_project
from openlore_gov.foundation.llm.errors import ModelError, NoModelError, ReplyError
from openlore_gov.foundation.llm.model import Model
from openlore_gov.foundation.llm.optional_model import OptionalModel, truncated
from openlore_gov.foundation.llm.questions import Question
from openlore_gov.foundation.llm.records import Options, Usage
from openlore_gov.foundation.redaction import redact, redacted_diff

__all__ = [
    "Model",
    "ModelError",
    "NoModelError",
    "OptionalModel",
    "Options",
    "Question",
    "ReplyError",
    "Usage",
    "connect",
    "for_project",
    "redact",
    "redacted_diff",
    "truncated",
]
