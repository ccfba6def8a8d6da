"""Running hashman in a fork of the test process, which spares each run Python's start and the imports."""

import importlib
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import warnings
from functools import cache

import hashman
from hashman.__main__ import _main

# Python or OpenSSL reads these once, as it starts.
_READ_AT_START = ("PYTHON", "LC_", "LANG", "OPENSSL_", "TMPDIR")
SECONDS = 300


def can_fork(variables):
    """Whether a fork that is given these variables behaves as a new process would."""
    return hasattr(os, "fork") and not any(name.startswith(_READ_AT_START) for name in variables)


@cache
def _import_everything():
    for module in pkgutil.walk_packages(hashman.__path__, "hashman."):
        if not module.name.endswith("_child"):
            importlib.import_module(module.name)


def _become_hashman(args, folder, variables, files):
    os.chdir(folder)
    os.environ.update(variables)
    for number, file in enumerate(files):
        os.dup2(file.fileno(), number)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", errors="backslashreplace", closefd=False)  # noqa: SIM115
    sys.argv = args
    signal.alarm(SECONDS)
    try:
        code = _main()
    except SystemExit as error:
        code = error.code
    sys.stdout.flush()
    sys.stderr.flush()
    return code


def run_forked(args, folder, variables, stdin):
    _import_everything()
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin)
        given.seek(0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # the child uses none of xdist's threads
            child = os.fork()
        if child == 0:
            code = 99
            try:
                code = _become_hashman(args, folder, variables, [given, out, err])
            finally:
                os._exit(code)
        _, status = os.waitpid(child, 0)
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(args, os.waitstatus_to_exitcode(status), out.read(), err.read())
