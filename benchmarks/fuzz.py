"""Feeds mutated samples to the C#, pattern and project-file readers, and prints each crash and the slowest sample."""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.fuzzing import READERS


def fuzz(reader: str, seeds: range) -> int:
    crashes, slowest = 0, (0.0, 0)
    with tempfile.TemporaryDirectory() as folder:
        for seed in seeds:
            started = time.process_time()
            try:
                READERS[reader](seed, Path(folder))
            except Exception:
                crashes += 1
                print(f"{reader}, seed {seed}:\n{traceback.format_exc(-2)}", flush=True)
            slowest = max(slowest, (time.process_time() - started, seed))
    print(f"{reader}: {len(seeds)} samples, {crashes} crashes; the slowest took {slowest[0]:.2f} s (seed {slowest[1]})")
    return crashes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="+", choices=list(READERS))
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.samples)
    sys.exit(1 if sum(fuzz(reader, seeds) for reader in options.readers) else 0)


if __name__ == "__main__":
    main()
