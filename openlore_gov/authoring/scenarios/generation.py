"""Generating a test for each scenario that has none."""

from collections.abc import Sequence

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.scenarios import bodies, skeletons
from openlore_gov.foundation import llm


class GeneratedTests(Struct, frozen=True, kw_only=True):
    framework: skeletons.Framework
    files: list[skeletons.File]
    created_count: int  # Both counts are 0 in a dry run.
    extended_count: int
    model_notes: list[str]


def generate_tests(
    analysis: WorkTreeAnalysis,
    domains: Sequence[str],
    framework: skeletons.Framework | None,
    *,
    dry_run: bool,
    model: llm.OptionalModel | None = None,
) -> GeneratedTests:
    """With no framework, the project's is detected. With no model, the tests are skeletons."""
    framework = framework or skeletons.likely_framework(analysis)
    writer = None if model is None else bodies.Writer(analysis, model, framework)
    files = skeletons.generate(analysis, domains, framework, dry_run=dry_run, writer=writer)
    written = [] if dry_run else files
    return GeneratedTests(
        framework=framework,
        files=files,
        created_count=sum(file.is_new for file in written),
        extended_count=sum(not file.is_new for file in written),
        model_notes=writer.notes if writer else [],
    )
