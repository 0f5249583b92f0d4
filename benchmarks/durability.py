"""Kills workers at random moments and sets processes to write at once, in a folder on the disk to be measured."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.durability import PHASES, kill_during, write_at_once


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="default: the system's temporary folder")
    parser.add_argument("--kills", type=int, default=200, help="in all, shared among the phases")
    parser.add_argument("--processes", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=100, help="of three writes, by each process")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
        is_sound = True
        for phase in PHASES:
            outcome = kill_during(phase, Path(scratch), options.kills // len(PHASES), options.seed)
            kills, acknowledged = outcome.pop("kills", 0), outcome.pop("acknowledged", 0)
            print(f"{phase}: {kills} kills, {acknowledged} acknowledged rounds, faults: {dict(outcome) or 'none'}")
            is_sound &= not outcome
        start, expected = time.monotonic(), options.processes * options.rounds
        errors, counts = write_at_once(Path(scratch, "at-once"), options.processes, options.rounds)
        print(
            f"{options.processes} processes, {time.monotonic() - start:.0f} s: {counts} of {expected}, errors: {errors}"
        )
    sys.exit(0 if is_sound and not errors and set(counts.values()) == {expected} else 1)


if __name__ == "__main__":
    main()
