"""Looking up segments and notes in a large memory."""

import re
import sqlite3
import tempfile
import tracemalloc
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean, median

from measuring import Row, each, sources_in
from rapidfuzz import fuzz, process

from autoclaude.agents.notes.search import search
from autoclaude.memory.notes import Note, Scope
from autoclaude.memory.store import Memory
from autoclaude.patterns.recall import LOWEST_SCORE, Recall
from autoclaude.syntax.fingerprints import Fingerprint, fingerprint, fingerprint_text, words_of
from autoclaude.syntax.trees import descendants

Entry = tuple[str, Fingerprint]

_QUERIES = 100
_LONGEST_ENTRY = 4000
_STATEMENTS = ("expression_statement", "local_declaration_statement", "return_statement")


def _entries(folder: Path) -> Iterator[Entry]:
    for source in sources_in(folder):
        for member in (m for m in source.members if m.has_body and m.end - m.start < _LONGEST_ENTRY):
            yield member.text, member.fingerprint
            for node in (node for node in descendants(member.node) if node.type in _STATEMENTS):
                yield source.parsed.text(node), fingerprint(source.parsed, [node])


def _spliced(first: Entry, second: Entry, share: float) -> Entry:
    """The start of one with the end of another, to pad the memory with distinct entries that look like code."""

    def splice(start: str, end: str) -> str:
        kept = int(len(start) * share)
        return start[:kept] + end[kept - len(start) :]

    return splice(first[0], second[0]), replace(first[1], shape=splice(first[1].shape, second[1].shape))


def _fill(path: Path, entries: list[Entry]) -> None:
    Memory(path).close()
    rows = ((f"entry-{at}", text, found.exact, found.renamed, found.shape) for at, (text, found) in enumerate(entries))
    with closing(sqlite3.connect(path)) as database, database:
        database.executemany(
            "INSERT INTO segments (uid, csharp, exact, renamed, shape, rust, locals, binding, file, member, origin,"
            " details, updated_at) VALUES (?, ?, ?, ?, ?, 'todo!()', '[]', '', '', '', 'accepted', '{}',"
            " datetime())",
            rows,
        )


def _is_best(recall: Recall, query: str, shapes: list[str]) -> bool:
    wanted = fingerprint_text(query).shape
    scored = process.extract(wanted, shapes, scorer=fuzz.ratio, score_cutoff=LOWEST_SCORE * 100, limit=None)
    best = (score for shape, score, _ in scored if shape == wanted or not words_of(wanted).isdisjoint(shape))
    return [match.score for match in recall.similar(query)[:1]] == [score / 100 for score in islice(best, 1)]


def lookup(folder: Path) -> Iterator[Row]:
    """The queries are members and statements of the solution that are left out of the memory."""
    random, real = Random(1), list(islice(_entries(folder), 30_000))
    random.shuffle(real)
    queries, real = [text for text, _ in real[:_QUERIES]], real[_QUERIES:]
    padding = (_spliced(*random.choices(real, k=2), random.uniform(0.4, 0.9)) for _ in range(300_000))
    entries, times, sizes = [*real, *padding], [], []
    for count, target in ((30_000, 1), (300_000, 0.25)):
        texts, shapes = [text for text, _ in entries[:count]], [found.shape for _, found in entries[:count]]
        with tempfile.TemporaryDirectory() as scratch:
            _fill(path := Path(scratch, "memory.db"), entries[:count])
            with Memory(path) as memory:
                recall = Recall(memory)
                tracemalloc.start()
                recall.similar(queries[0])
                sizes.append(tracemalloc.get_traced_memory()[0] / 1e6)
                tracemalloc.stop()
                times.append(mean(each(recall.similar, queries)))
                same = sum(_is_best(recall, query, shapes) for query in queries)
        raw = mean(each(lambda query: process.extract(query, texts, scorer=fuzz.ratio), queries))  # noqa: B023
        work = f"A look-up among {count:,}, mean; the best match was an exhaustive search's in {same} of {len(queries)}"
        yield Row(work, times[-1], raw, "`extract`", target)
    yield Row("Ten times the memory: a look-up", times[1], times[0], "30,000", 12)
    yield Row("Ten times the memory: its index", sizes[1], sizes[0], "30,000", 12, "MB")


def notes(folder: Path) -> Iterator[Row]:
    """The notes are random words of the solution. Search goes by words alone."""
    random = Random(1)
    words = re.findall(r"[A-Za-z]{4,}", " ".join(source.parsed.source.decode() for source in sources_in(folder)[:200]))
    texts = {f"note-{number}": " ".join(random.choices(words, k=30)) for number in range(3000)}
    keys, queries = random.sample(list(texts), 300), [" ".join(random.choices(words, k=3)) for _ in range(100)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Memory(Path(scratch, "memory.db")) as memory,
        closing(sqlite3.connect(Path(scratch, "bare.db"), isolation_level=None)) as bare,
    ):
        bare.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE notes (key TEXT PRIMARY KEY, text);"
            "CREATE VIRTUAL TABLE words USING fts5(text)"
        )
        stored = median(each(lambda key: memory.notes.save(Note(key, texts[key], "benchmark")), texts))
        inserted = median(each(lambda key: bare.execute("INSERT INTO notes VALUES (?, ?)", (key, texts[key])), texts))
        yield Row("A note: store", stored, inserted, "sqlite3, as durable", 5)
        read = median(each(lambda key: memory.notes.find(key, Scope()), keys))
        selected = median(each(lambda key: bare.execute("SELECT * FROM notes WHERE key = ?", (key,)).fetchall(), keys))
        yield Row("A note: read", read, selected, "sqlite3", 5)
        bare.execute("INSERT INTO words SELECT text FROM notes")
        best = "SELECT text FROM words WHERE words MATCH ? ORDER BY rank LIMIT 5"
        matched = median(
            each(lambda query: bare.execute(best, (query.lower().replace(" ", " OR "),)).fetchall(), queries)
        )
        found = median(each(lambda query: search(memory, query, Scope(), 5, words_only=True), queries))
        yield Row("A note: search among 3,000", found, matched, "sqlite3", None)
