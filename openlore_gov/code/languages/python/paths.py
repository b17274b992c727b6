"""Finds the file or folder that a Python import names."""

import sys

from openlore_gov.code import roles
from openlore_gov.code.facts.layout import Layout, above, join, nearest


def locate(written: str, path: str, layout: Layout) -> str | None:
    names = written.lstrip(".")
    if dots := len(written) - len(names):
        folders = list(above(path))
        if dots > len(folders):
            return None
        return _module(join(folders[dots - 1], *names.split(".")), layout)
    top = names.partition(".")[0]
    folder = path.rpartition("/")[0]
    root = layout.remember(("python root", folder, top), lambda: _root(top, path, layout))
    return None if root is None else _module(join(root, *names.split(".")), layout)


def _root(top: str, path: str, layout: Layout) -> str | None:
    """The folder on the import path that holds a top-level module or package."""

    def can_be_root(folder: str) -> bool:
        return not (folder and layout.has(f"{folder}/__init__.py"))

    roots = [folder for folder in above(path) if can_be_root(folder)]
    roots += [join(folder, "src") for folder in roots]
    for root in roots:
        if layout.has(join(root, top, "__init__.py")) or layout.has(join(root, f"{top}.py")):
            return root
    if top in sys.stdlib_module_names:
        return None
    others = [each[: -len(f"/{top}/__init__.py")] for each in layout.ending(f"{top}/__init__.py")]
    others = [each for each in others if can_be_root(each) and not roles.is_incidental(f"{each}/")]
    without_init = (root for root in roots if layout.has_folder(join(root, top)))
    return nearest(others, path.rpartition("/")[0]) or next(without_init, None)


def _module(stem: str, layout: Layout) -> str | None:
    files = (join(stem, "__init__.py"), f"{stem}.py")
    return next(filter(layout.has, files), stem if layout.has_folder(stem) else None)


def submodule(module: str, name: str, layout: Layout) -> str | None:
    folder = module.removesuffix("__init__.py")
    return None if folder.endswith(".py") else _module(join(folder, name), layout)
