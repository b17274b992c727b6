"""Where the program starts."""

import gc
import sys


def main() -> None:
    gc.set_threshold(100_000)  # Looking for cycles while modules load is a tenth of a gate's time.
    try:
        if len(sys.argv) == 3 and sys.argv[1] == "agent" and not sys.argv[2].startswith("-"):
            from openlore_gov.interfaces.agents import (
                entry_point,  # At every tool call, so without Click.
            )

            entry_point.serve(sys.argv[2])
        else:
            from openlore_gov.interfaces import cli

            cli.main()
    except KeyboardInterrupt:  # While modules load.
        sys.exit(130)
    finally:
        gc.freeze()  # The same search, at exit.


if __name__ == "__main__":
    main()
