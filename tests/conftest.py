"""Settings that make the thousands of runs of Rust's tools quicker, and change nothing that a test sees."""

import os
import shutil
import subprocess
from pathlib import Path


def pytest_configure():
    os.environ.setdefault("CARGO_PROFILE_DEV_DEBUG", "false")
    # rustup's stand-ins take as long to start as rustfmt takes to run.
    if shutil.which("rustup"):
        found = subprocess.run(["rustup", "which", "rustc"], capture_output=True, encoding="utf-8", check=False)
        if found.returncode == 0:
            os.environ["PATH"] = os.pathsep.join([str(Path(found.stdout.strip()).parent), os.environ["PATH"]])
