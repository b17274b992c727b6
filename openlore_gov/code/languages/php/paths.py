"""Finds the file or folder that a PHP `use` or `include` names."""

import json
import posixpath

from openlore_gov.code.facts.layout import Layout, above, join, nearest


def locate(written: str, path: str, layout: Layout) -> str | None:
    if written.endswith(".php"):
        included = join(posixpath.dirname(path), written)
        return included if layout.has(included) else None
    for folder in above(path):
        for prefix, root in _autoloaded(folder, layout):
            if f"{written}\\".startswith(prefix):
                stem = join(folder, root, written[len(prefix) :].replace("\\", "/"))
                if layout.has(f"{stem}.php"):
                    return f"{stem}.php"
                if layout.has_folder(stem):
                    return stem
    # A name without a namespace is usually one of PHP's built-in classes.
    tail = written.replace("\\", "/")
    return nearest(layout.ending(f"{tail}.php"), path) if "/" in tail else None


def _autoloaded(folder: str, layout: Layout) -> list[tuple[str, str]]:
    """The PSR-4 prefixes of a folder's composer.json with their folders, longest first."""

    def read() -> list[tuple[str, str]]:
        try:
            manifest = json.loads(layout.text(join(folder, "composer.json")))
            prefixes = [
                (prefix, str(root))
                for section in ("autoload", "autoload-dev")
                for prefix, roots in (manifest.get(section) or {}).get("psr-4", {}).items()
                for root in (roots if isinstance(roots, list) else [roots])
            ]
        except (ValueError, AttributeError):
            return []
        return sorted(prefixes, reverse=True)

    return layout.remember(("composer", folder), read)
