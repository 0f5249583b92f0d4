"""The checkout's own virtual environment, made on first use. This module needs only the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
VENV = CHECKOUT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)


def prepare(extra: str = "") -> None:
    """Installs the checkout, editable, with an extra of pyproject.toml, unless that is done already."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("This needs Python {}.{} or newer, and {} is older.".format(*OLDEST_PYTHON, sys.executable))
    # An environment holds absolute paths, so a moved checkout is installed again.
    wanted = hashlib.sha256(os.fsencode(CHECKOUT) + (CHECKOUT / "pyproject.toml").read_bytes()).hexdigest()
    receipt = VENV / f"installed-{extra or 'base'}"
    if PYTHON.exists() and receipt.is_file() and receipt.read_text() == wanted:
        return
    print(f"Installing into {VENV} ...", flush=True)
    if not PYTHON.exists() or not any(PROGRAMS.glob("pip*")):
        _set_up(
            [sys.executable, "-m", "venv", str(VENV)],
            f"Could not create {VENV}. Remove it if it exists. On Debian and Ubuntu, install python3-venv.",
        )
    _set_up(
        [
            str(PYTHON),
            "-m",
            "pip",
            "install",
            "-q",
            "--disable-pip-version-check",
            "-e",
            f".[{extra}]" if extra else ".",
        ],
        f"pip could not install the dependencies, and says why above. If the network is fine, remove {VENV} and retry.",
    )
    receipt.write_text(wanted)


def run(program: str, *arguments: str, cwd: Path = CHECKOUT) -> int:
    """Runs a program of the environment as if that were activated, and gives its exit status."""
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", os.defpath)])
    return subprocess.call([str(PROGRAMS / program), *arguments], cwd=cwd, env={**os.environ, "PATH": path})


def _set_up(command: "list[str]", failure: str) -> None:
    if subprocess.call(command, cwd=CHECKOUT) != 0:
        sys.exit(failure)
