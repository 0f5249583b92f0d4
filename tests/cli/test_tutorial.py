"""Follows docs/tutorial.md word for word: `sh` blocks are run, `diff` blocks applied, and `text` blocks expected."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from support.tools import require

CHECKOUT = Path(__file__).parents[2]


def run(line, folder):
    program, *arguments = shlex.split(line)
    done = subprocess.run([sys.executable, "-m", program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, line + done.stdout + done.stderr
    return done.stdout


def apply(diff, folder):
    name, old, new = diff
    file = folder / name.removeprefix("--- ")
    text = file.read_text(encoding="utf-8")
    assert text.count(old[1:]) == 1, text
    file.write_text(text.replace(old[1:], new[1:]), encoding="utf-8")


def test_the_tutorial_ends_with_passing_tests(tmp_path):
    require("cargo")
    folder = shutil.copytree(CHECKOUT / "examples", tmp_path / "port")
    page = (CHECKOUT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    printed = ""
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        lines = block.splitlines()
        if language == "sh":
            printed = "".join(run(line, folder) for line in lines)
        elif language == "diff":
            apply(lines, folder)
        else:
            assert [line for line in lines if line not in printed] == [], printed
    assert "0 failed" in printed
