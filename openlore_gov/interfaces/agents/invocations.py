"""Recording that a host has called us, so that `status` can tell whether its wiring works."""

import contextlib
import os

from openlore_gov.interfaces.setup.wiring import invocation_marks


def note(private_dir: str, host: str, part: invocation_marks.Part) -> None:
    mark = invocation_marks.path(private_dir, host, part)
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(mark), exist_ok=True)
        with open(mark, "wb"):
            pass
