"""The entry point, and the one place where an error becomes a message and an exit code."""

from __future__ import annotations

import gc
import os
import sys

__all__: list[str] = []


def _run_commit_hook(name: str, arguments: list[str]) -> int | None:
    """The exit code. None, with nothing run, if it takes click to read the arguments."""
    from hashman._features.hooks import commit
    from hashman._features.hooks.start import open_for_hook, plain_flags

    flags = plain_flags(arguments)
    if flags is None:
        return None
    with open_for_hook(flags) as invocation:
        return commit.check(invocation) if name == "check" else commit.update(invocation)


def _run(args: list[str]) -> int:
    gc.disable()  # a run makes many objects and few cycles, so collecting only costs time
    match args:
        # These run on every commit, and importing click would be much of their time.
        case ["hook", "check" | "update" as name, *arguments]:
            if (code := _run_commit_hook(name, arguments)) is not None:
                # All is flushed and cleaned up by then, and Python's own teardown is a tenth of the run.
                os._exit(code)

    from hashman._cli import run

    code = run(args)
    if args[:1] == ["check"]:  # its teardown is slow too: it leaves objects behind for every file
        os._exit(code)
    return code


def _main() -> int:
    try:
        import signal

        from hashman._errors import HashmanError

        # Unwind on `kill` too, so that no draft or temporary folder stays behind.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            return _run(sys.argv[1:])
        except HashmanError as error:
            from hashman._util.console import complain

            complain(error)
            return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        import traceback

        traceback.print_exc()
        print("This is a bug in hashman. Please report it, with the lines above.", file=sys.stderr)
        return 3


if __name__ == "__main__":
    sys.exit(_main())
