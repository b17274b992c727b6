"""Keep code, specs and architectural decisions in step.

Only `openlore_gov.api` is public. Every other module is internal, and may change in any release.
"""

__version__ = "0.2.0"
