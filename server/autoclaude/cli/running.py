"""How a command starts and ends."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from autoclaude.cli.output import complain, print_json, warn, warned
from autoclaude.errors import AutoClaudeError
from autoclaude.workspace import Workspace

_INTERRUPTED = 130


def starting_folder(directory: str) -> Path:
    return Path(directory).expanduser().absolute()


@contextmanager
def opened(folder: Path, *, trial: bool = False) -> Iterator[Workspace]:
    with closing(Workspace(folder, trial=trial)) as workspace:
        warned.clear()
        try:
            yield workspace
        finally:
            warn(workspace.keeping.parting_warnings())


@contextmanager
def reporting_failures() -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe has a legacy code page, and Rust is UTF-8.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        yield
    except AutoClaudeError as error:
        _fail(str(error))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        # The reader has all that it wants. Python would fail again as it flushes the rest.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except UnicodeEncodeError as error:
        _fail(f"{error.object!a} cannot be spelled in this system's encoding, {error.encoding}. Set PYTHONUTF8=1.")
    except OSError as error:
        _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror}. Check the path and its permissions.")


def _fail(message: str) -> None:
    if "--json" in sys.argv[1:]:
        print_json({"error": message})
    complain("error", "bold red", message)
    sys.exit(1)
