"""Recall at 5 of note search, by words alone and with meaning.

Usage: python benchmarks/note_search.py [FILE]

FILE is TOML like note_search.toml: `[notes]`, and groups of `[queries]` that list the keys that answer each.
"""

import sys
import tomllib
from pathlib import Path
from statistics import mean

from autoclaude.agents.notes.search import search
from autoclaude.memory.notes import Note, Scope
from autoclaude.memory.store import Memory


def recall(memory: Memory, query: str, wanted: list[str], *, words_only: bool) -> float:
    found = search(memory, query, Scope(), 5, words_only=words_only)
    if found.notice:
        sys.exit(found.notice)
    return len({note.key for note, _ in found.notes}.intersection(wanted)) / len(wanted)


def main() -> None:
    file = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".toml")
    labelled = tomllib.loads(file.read_text(encoding="utf-8"))
    groups = labelled["queries"]
    groups["all"] = {query: wanted for group in groups.values() for query, wanted in group.items()}
    with Memory() as memory:
        for key, text in labelled["notes"].items():
            memory.notes.save(Note(key, text, "benchmark"))
        print(f"{len(labelled['notes'])} notes\n{'Queries':<16}{'Words':>8}{'Hybrid':>8}")
        for name, group in groups.items():
            words, hybrid = (
                mean(recall(memory, *pair, words_only=words_only) for pair in group.items())
                for words_only in (True, False)
            )
            print(f"{f'{len(group)} {name}':<16}{words:>8.3f}{hybrid:>8.3f}")


if __name__ == "__main__":
    main()
