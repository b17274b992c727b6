"""Keep code, specs and architectural decisions in step."""

__version__ = "0.1.0"
