"""Measures each row of docs/performance.md beside its baseline, on a copy of any folder of C#.

Example: python benchmarks/speed ../neo --rows edit,index
"""

import argparse
import os
import platform
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))

import editing
import remembering
import solution
import starting
from measuring import Row, autoclaude

from autoclaude.caches import cache_folder

ROWS = {
    "start": starting.start,
    "index": solution.index,
    "lookup": remembering.lookup,
    "notes": remembering.notes,
    "actions": editing.actions,
    "places": solution.places,
    "edit": editing.edit,
    "corrections": editing.corrections,
    "growth": editing.growth,
    "scaling": solution.scaling,
    "convert": solution.convert,
}
_NOT_COPIED = shutil.ignore_patterns(".git", ".autoclaude", "bin", "obj", "target", "node_modules")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of C#, which is only read")
    parser.add_argument("--rows", default=",".join(ROWS), help="some of %(default)s")
    options = parser.parse_args()
    chosen = options.rows.split(",")
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    if unknown := [name for name in chosen if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose among {', '.join(ROWS)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n\n{Row.HEADER}")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, options.folder.resolve().name).resolve()
        # So that no run finds the outlines of another, or leaves them behind.
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache").resolve())
        autoclaude(Path(scratch), "suggest", "--code", "1")
        shutil.copytree(options.folder, copy, symlinks=True, ignore=_NOT_COPIED)
        for name in chosen:
            started = time.perf_counter()
            for row in ROWS[name](copy):
                print(row, flush=True)
            print(f"({name} took {time.perf_counter() - started:.0f} s)", file=sys.stderr)
            for made in (".autoclaude", solution.RUST):
                shutil.rmtree(copy / made, ignore_errors=True)
            for outlines in cache_folder().glob("outlines-*"):
                outlines.unlink()


if __name__ == "__main__":
    main()
