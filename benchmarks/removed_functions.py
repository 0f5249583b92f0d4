"""Removes functions from a real port, one at a time, and accepts the suggestion for each.

    python benchmarks/removed_functions.py CSHARP_DIR RUST_DIR [--count 30] [--seed 1] [--list]

The port must pass `cargo check`; set CARGO_TARGET_DIR to keep its build. It is adopted without the chosen functions, so
that nothing is learned from them. Their callers still use the authors' name and signature, which a suggestion cannot
know, so errors in the Rust that was written are counted apart from errors anywhere.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from difflib import unified_diff
from pathlib import Path

import real_ports

from autoclaude.port.files import lines, write
from autoclaude.workspace import Workspace


def errors(root):
    """The file, line and message of each."""
    command = ["cargo", "check", "--keep-going", "--message-format=json"]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", check=False)
    messages = [json.loads(line).get("message") or {} for line in done.stdout.splitlines()]
    spans = ((m, span) for m in messages if m.get("level") == "error" for span in m["spans"] if span["is_primary"])
    found = [(root / outermost(span)["file_name"], outermost(span)["line_start"], m["message"]) for m, span in spans]
    if done.returncode != 0 and not found:
        raise SystemExit(done.stderr)
    return found


def outermost(span):
    return outermost(span["expansion"]["span"]) if span.get("expansion") else span


def written_lines(change):
    found, shift = set(), 0
    for splice in change.splices():
        count = len(lines(splice.text))
        found.update((change.path, splice.start + shift + at + 1) for at in range(count))
        shift += count - (splice.end - splice.start)
    return found


def attempt(workspace, folder, pair, listing):
    path = folder / "rust" / pair.file
    original = path.read_bytes()
    workspace.tracking.unlink([f"{pair.csharp}:{pair.line}"])
    real_ports.remove(folder, pair)
    plan = workspace.editing.plan(pair.csharp, [pair.key[1]])
    [placed] = (each for each in plan.placed if each.asked)
    write(plan.changes)
    found = errors(folder / "rust")
    ours = set().union(*map(written_lines, plan.changes))
    own = [message for file, line, message in found if (file, line) in ours]
    is_there = placed.file == path and placed.outcome == "written"
    outcome = {
        "land in the right file": is_there,
        "and have no error in what was written": is_there and not own,
        "and have no gap either": is_there and not own and not placed.draft.gaps,
        "land there and leave no error anywhere": is_there and not found,
    }
    print(f"{''.join('+' if good else '-' for good in outcome.values())} {pair.key[1]} {own[:2] or ''}", flush=True)
    for change in plan.changes:
        if listing and change.path.stem != "dotnet":
            diff = unified_diff(lines(change.before or ""), lines(change.after), str(pair.file), change.path.name, n=0)
            print("".join(diff))
        if change.before is None:
            change.path.unlink()
        else:
            change.path.write_text(change.before, encoding="utf-8", newline="")
    path.write_bytes(original)
    return outcome


def link(workspace, pair):
    workspace.tracking.link([f"{pair.csharp}:{pair.line}"], [f"rust/{pair.file.as_posix()}::{pair.address.path}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csharp", type=Path)
    parser.add_argument("rust", type=Path)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="Print what was written for each.")
    arguments = parser.parse_args()
    totals = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch).resolve()
        whole, trial = (
            real_ports.workspace(top / name, arguments.csharp, arguments.rust) for name in ("whole", "trial")
        )
        if errors(trial / "rust"):
            raise SystemExit("The port does not compile as it is.")
        real_ports.adopt(whole)
        built = [pair for pair in real_ports.pairs(whole) if "src" in pair.file.parts and "#[test]" not in pair.rust]
        chosen = random.Random(arguments.seed).sample(built, min(arguments.count, len(built)))
        for pair in chosen:
            real_ports.remove(trial, pair)
        real_ports.adopt(trial)
        for file in {pair.file for pair in chosen}:
            (trial / "rust" / file).write_bytes((whole / "rust" / file).read_bytes())
        with closing(Workspace(trial)) as workspace:
            for pair in chosen:
                link(workspace, pair)
            for pair in chosen:
                totals.update(attempt(workspace, trial, pair, arguments.list))
                link(workspace, pair)
    print(f"Of {len(chosen)} functions, out of {len(built)}:")
    print(*(f"  {count} {what}" for what, count in totals.items()), sep="\n")


if __name__ == "__main__":
    main()
