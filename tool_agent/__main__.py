"""The entry point, for `tool-agent` and `python -m tool_agent`."""

import gc
import sys


def main() -> None:
    gc.set_threshold(100_000)  # Imports make many objects and little garbage.
    try:
        from tool_agent import cli
    except KeyboardInterrupt:
        sys.exit(130)
    cli.main()


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # The current folder, where a stray calendar.py would be imported and run.
    main()
