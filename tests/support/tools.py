"""Finds the outside programs that some tests need."""

import os
import shutil

import pytest


def require(program):
    """The program's path. Without it a user's machine skips the test, and CI fails it."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not on PATH")
    return path
