"""The entry point, for `tool-agent` and `python -m tool_agent`."""

import gc
import sys


def main() -> None:
    gc.set_threshold(100_000)  # Imports make many objects and little garbage.
    try:
        from tool_agent import cli
    except KeyboardInterrupt:
        sys.exit(130)
    # Most of the SDK's thousands of modules are never used. The filter also makes Python's own lazy
    # imports eager, so it comes after them.
    if sys.version_info >= (3, 15):
        sys.set_lazy_imports_filter(lambda importer, name, names: (importer or "").startswith("anthropic"))
        sys.set_lazy_imports("all")
    gc.freeze()
    cli.main()


if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # The current folder, where a stray calendar.py would be imported and run.
    main()
