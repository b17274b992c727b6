"""Servers that copy OpenAI's API. Many know only the older name for the limit on a reply."""

from openlore_gov.foundation.llm.providers import openai
from openlore_gov.foundation.llm.records import Completion, Endpoint, Request


def complete(endpoint: Endpoint, request: Request) -> Completion:
    return openai.complete(endpoint, request, limit="max_tokens")
