"""From specs with no links to a guarded project, with no model."""
