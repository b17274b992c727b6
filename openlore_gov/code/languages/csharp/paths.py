"""Finds the folder or file that a C# `using` names."""

from openlore_gov.code.facts.layout import Layout, nearest


def locate(written: str, path: str, layout: Layout) -> str | None:
    """The folder or file of a namespace.

    By convention, a project's folder has a dotted name, and the folders inside it follow the rest
    of the namespace.
    """
    names = written.split(".")
    splits = range(len(names), 0, -1)
    stems = ["/".join([".".join(names[:split]), *names[split:]]) for split in splits]
    # The folders may leave out a company's or a product's name.
    is_dotnet = names[0] in ("System", "Microsoft")
    if not is_dotnet and len(names) > 1 and _is_project_name(names[0], layout):
        stems.append("/".join(names[1:]))
    for stem in stems:
        if found := nearest(layout.ending(stem) or layout.ending(f"{stem}.cs"), path):
            return found
    return None


def _is_project_name(name: str, layout: Layout) -> bool:
    return any(layout.ending(f"{name}.{suffix}") for suffix in ("sln", "slnx", "csproj"))
