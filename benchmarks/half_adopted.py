"""Adopts half of a real port, and compares the suggestions for the other half with what its authors wrote.

    python benchmarks/half_adopted.py CSHARP_DIR RUST_DIR [--list]

Every second Rust file that has linked functions is emptied. With fewer than four, every second function goes.
Similarity is the share of tokens that two functions have in common, in order, without comments.
"""

import argparse
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

import real_ports
from rapidfuzz.distance import Indel

from autoclaude.rust.index_tokens import code
from autoclaude.workspace.wiring import Wiring


def hide_half(folder, pairs):
    files = sorted({pair.file for pair in pairs})
    if len(files) < 4:
        hidden = sorted(pairs, key=lambda pair: (pair.csharp, pair.line))[1::2]
        for pair in hidden:
            real_ports.remove(folder, pair)
        return hidden
    for file in files[1::2]:
        path = folder / "rust" / file
        lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
        # The files below it must stay a part of the crate.
        kept = (line for line in lines if "mod " in line and line.rstrip().endswith(";") and line[0] in "mp")
        path.write_text("".join(kept), encoding="utf-8")
    return [pair for pair in pairs if pair.file in files[1::2]]


def suggested(folder, pairs):
    """One analysis serves them all."""
    with closing(Wiring(folder)) as wiring:
        drafting = wiring.drafting(wiring.codebase(), [pair.key for pair in pairs])
        drafts = {(d.path, d.member.name): d for path in {pair.key[0] for pair in pairs} for d in drafting.drafts(path)}
    return ["\n".join(item.text for item in drafts[pair.key].items) for pair in pairs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csharp", type=Path)
    parser.add_argument("rust", type=Path)
    parser.add_argument("--list", action="store_true", help="Print each function with both suggestions.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch).resolve()
        whole, half = (real_ports.workspace(top / name, arguments.csharp, arguments.rust) for name in ("whole", "half"))
        real_ports.adopt(whole)
        hidden = hide_half(half, real_ports.pairs(whole))
        real_ports.adopt(half)
        empty = real_ports.workspace(top / "empty", arguments.csharp, None)
        texts = {"empty memory": suggested(empty, hidden), "half adopted": suggested(half, hidden)}
    scores = {
        name: [
            100 * Indel.normalized_similarity(code(p.rust), code(text)) for p, text in zip(hidden, each, strict=True)
        ]
        for name, each in texts.items()
    }
    for at, pair in enumerate(hidden if arguments.list else ()):
        print(f"==== {pair.key[1]}\n{pair.rust}")
        print(*(f"---- {name}: {scores[name][at]:.0f}\n{texts[name][at]}" for name in texts), sep="\n")
    print(f"Functions: {len(hidden)}")
    for name, each in scores.items():
        print(f"Similarity, {name}: median {statistics.median(each):.1f}, mean {statistics.mean(each):.1f}")


if __name__ == "__main__":
    main()
