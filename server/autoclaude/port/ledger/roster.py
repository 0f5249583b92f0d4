"""Which names each file had when it was last seen. Only what has appeared since can be what has vanished."""

import json
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import Literal

from autoclaude.memory.store import Memory
from autoclaude.port.ledger.matching import Key

_FORMER_PLACES = 8


class Roster:
    def __init__(self, memory: Memory, side: Literal["csharp", "rust"]) -> None:
        self._observations = memory.links.observations
        self._names, self._moves = f"{side} names", f"{side} moves"

    @cached_property
    def _files(self) -> dict[str, dict[str, int]]:
        return self._observations.all(self._names)

    @cached_property
    def _known(self) -> set[str]:
        return {name for names in self._files.values() for name in names}

    @cached_property
    def _now(self) -> int:
        return 1 + max((since for names in self._files.values() for since in names.values()), default=0)

    @cached_property
    def former(self) -> dict[Key, list[Key]]:
        """The places between which things have moved, in either direction."""
        moves = self._observations.all(self._moves)
        return {tuple(json.loads(key)): [tuple(place) for place in places] for key, places in moves.items()}

    def since(self, key: Key) -> int:
        return self._files.get(key[0], {}).get(key[1], self._now)

    def last_seen_since(self, key: Key) -> int:
        """Of something that has vanished."""
        return self._files.get(key[0], {}).get(key[1], self._now - 1)

    def is_new(self, key: Key, lost: Container[str]) -> bool:
        """A known name in a new file has only moved, and is still itself, unless it is one of those that are `lost`."""
        return key[1] not in self._known or (key[1] in lost and self.since(key) == self._now)

    def save(self, present: Mapping[str, Iterable[str]], moves: Mapping[Key, Key]) -> None:
        files = {file: {name: self.since((file, name)) for name in names} for file, names in present.items()}
        changed = {file: files.get(file) for file in {*files, *self._files} if files.get(file) != self._files.get(file)}
        self._observations.update(self._names, changed)
        places: dict[str, list[Key]] = {}
        for old, new in moves.items():
            visited = list(dict.fromkeys([new, old, *self.former.get(old, ())]))[:_FORMER_PLACES]
            places |= {json.dumps(here): [place for place in visited if place != here] for here in visited}
        self._observations.update(self._moves, places)
