"""Converts a copy of any folder of C#, and prints the share without gaps, whether the Rust parses, and the time."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from autoclaude.rust.index import parses

RUST = "rust-port"


def processor_seconds() -> float:
    """Of the commands that have ended. Windows does not count them."""
    times = os.times()
    return times.children_user + times.children_system


def timed(workspace: Path, *arguments: str) -> Any:
    started, used = time.perf_counter(), processor_seconds()
    command = [sys.executable, "-m", "autoclaude", "-C", str(workspace), *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"`autoclaude {arguments[0]}` failed:\n{done.stderr}")
    used = processor_seconds() - used
    processor = f" ({used:.1f} s of processor time)" if used else ""
    print(f"{arguments[0]}: {time.perf_counter() - started:.1f} s{processor}", flush=True)
    return json.loads(done.stdout)


def fault(file: Path) -> str | None:
    """rustfmt has the compiler's parser. tree-sitter's accepts a little more."""
    text = file.read_text(encoding="utf-8")
    if not (rustfmt := shutil.which("rustfmt")):
        return None if parses(text) else "syntax error"
    done = subprocess.run([rustfmt, "--edition", "2024"], input=text, capture_output=True, encoding="utf-8")
    return " ".join(" ".join(done.stderr.splitlines()[:2]).split()) if done.returncode else None


def measure(folder: Path, workspace: Path) -> bool:
    shutil.copytree(folder, workspace, symlinks=True, ignore=shutil.ignore_patterns(".git", ".autoclaude", RUST))
    timed(workspace, "init", "--rust", RUST)
    converted = timed(workspace, "convert")
    for module in timed(workspace, "status")["modules"]:
        print(f"  {module['name']}: {module['members_ported']} of {module['members_total']} ported")
    complete, members = converted["complete"], converted["members"]
    print(f"Members without gaps: {complete} of {members} ({complete / max(members, 1):.1%})")
    for construct, count in Counter(gap["construct"] for gap in converted["gaps"]).most_common(10):
        print(f"  {count:5} gaps: {construct}")
    files = sorted((workspace / RUST).rglob("*.rs"))
    faults = {file: found for file in files if (found := fault(file))}
    print(f"Rust files that parse: {len(files) - len(faults)} of {len(files)}")
    for file, found in faults.items():
        print(f"  {file.relative_to(workspace / RUST).as_posix()}: {found}")
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of C#, which is only read")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder in which to leave the result")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(options.folder, options.keep or Path(scratch, options.folder.resolve().name)) else 1)


if __name__ == "__main__":
    main()
