"""The words and the vectors by which notes are found. Triggers drop a changed note's row, and `refresh` renews it."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from autoclaude.memory.database import Database
from autoclaude.memory.models import NoteRow
from autoclaude.memory.notes import Scope, plain_key

_WORD = re.compile(r"\w+")
_HUMP = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED = re.compile(r"([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])")
_WEIGHTS = "2.0, 1.0, 2.0"  # key, value, tags
_UNINDEXED = "FROM agent_memory WHERE id NOT IN (SELECT note FROM note_index)"
_ORPHANED = "FROM note_words WHERE rowid NOT IN (SELECT note FROM note_index)"
_BATCH = 64


def words_of(text: str) -> list[str]:
    """`TryGetValue` is found by that word, and by `try_get_value` or `value` too."""
    found = []
    for word in _WORD.findall(_UNSPACED.sub(r" \1 ", text)):
        parts = [part for part in _HUMP.split(word) if part]
        found += ["".join(parts), *parts] if len(parts) > 1 else parts
    return found


def text_of(value: Any) -> str:
    """What a JSON value says, without its punctuation."""
    return " ".join(_leaves(value))


def _leaves(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str(text):
                yield text
            case dict(entries):
                waiting += reversed([each for pair in entries.items() for each in pair])
            case list(items):
                waiting += reversed(items)
            case other:
                yield json.dumps(other, default=repr)


class NoteIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._whole_at: object = None

    def refresh(self) -> None:
        sql, version = self._database.sql, self._database.version()
        if version is not None and version == self._whole_at:
            return
        if not sql(f"SELECT 1 {_UNINDEXED} UNION ALL SELECT 1 {_ORPHANED} LIMIT 1"):
            self._whole_at = version
            return
        with self._database.transaction():
            sql(f"DELETE {_ORPHANED}")
            for row, *texts in self._texts(_UNINDEXED):
                spelled = [" ".join(words_of(text)) for text in texts]
                sql("INSERT INTO note_words (rowid, name, body, tags) VALUES (?, ?, ?, ?)", (row, *spelled))
                sql("INSERT INTO note_index (note) VALUES (?)", (row,))

    def matching(self, words: Sequence[str], scope: Scope, limit: int) -> dict[int, float]:
        """BM25 by row, for the notes that have any of the words, or a longer word that begins with one."""
        terms = [f'"{word}"' for word in words] + [f'"{word}"*' for word in words if len(word) > 2]
        condition, parameters = scope.condition()
        query = f"""SELECT id, -bm25(note_words, {_WEIGHTS}) AS score
            FROM note_words CROSS JOIN agent_memory ON id = note_words.rowid
            WHERE note_words MATCH ? AND {condition} ORDER BY score DESC LIMIT ?"""
        return dict(self._database.sql(query, (" OR ".join(terms), *parameters, limit))) if terms else {}

    def vectors(self, model: str, embed: Callable[[Sequence[str]], Sequence[bytes]], scope: Scope) -> dict[int, bytes]:
        """By row. Those that are missing are made, outside any transaction, and stored."""
        condition, parameters = scope.condition()
        indexed = f"FROM agent_memory JOIN note_index ON note = id WHERE {condition}"
        missing = self._texts(f"{indexed} AND model IS NOT ?", (*parameters, model))
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            made = embed([f"{' '.join(_HUMP.split(key)).replace('-', ' ')}: {body}" for _, key, body, _ in batch])
            self._store(model, dict(zip(batch, made, strict=True)))
        return dict(self._database.sql(f"SELECT id, vector {indexed} AND model = ?", (*parameters, model)))

    def _store(self, model: str, vectors: Mapping[tuple[int, str, str, str], bytes]) -> None:
        with self._database.transaction():
            for note, vector in vectors.items():
                if self._texts("FROM agent_memory WHERE id = ?", note[:1]) == [note]:
                    update = "UPDATE note_index SET model = ?, vector = ? WHERE note = ?"
                    self._database.sql(update, (model, vector, note[0]))

    def _texts(self, source: str, parameters: Sequence[object] = ()) -> list[tuple[int, str, str, str]]:
        rows = self._database.sql(f"SELECT id, memory_key, namespace, memory_value, tags {source}", parameters)
        read = NoteRow.memory_value.python_value
        return [
            (row, plain_key(key, namespace), text_of(read(value)), text_of(read(tags) or []))
            for row, key, namespace, value, tags in rows
        ]
