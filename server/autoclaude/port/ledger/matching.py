"""Pairs what has vanished with what has appeared, in either language. In doubt it leaves them apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Indel, LCSseq

Key = tuple[str, str]
"""A file, and a name in it."""

_DISTINCTIVE = 20
"""With fewer tokens than this, two declarations are often alike by chance."""
_ALIKE, _VERY_ALIKE, _MARGIN = 0.7, 0.85, 0.1
_KEPT = 0.75
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_MOST_COMPARISONS = 250_000


@dataclass(frozen=True, eq=False)
class Declared:
    key: Key
    kind: str
    owner: str
    """The type that declares it, or that it is."""
    name: str
    """Without its owner, so a type has none."""
    read: Callable[[], Sequence[str]]
    """Gives its tokens."""
    since: int = 0
    """When it was first seen in its place. Later is greater."""
    is_new: bool = False
    """Whether it has appeared since the files were last seen."""

    work: Callable[[], tuple[int, Sequence[str]] | None] = lambda: None
    """Gives its number of parameters, and the tokens after its signature, if it has such."""

    @property
    def file(self) -> str:
        return self.key[0]

    @property
    def simple_owner(self) -> str:
        return simple_name(self.owner)

    @cached_property
    def body(self) -> tuple[str, ...]:
        """Its tokens, without what a rename or a move changes."""
        own = (simple_name(self.name), self.simple_owner)
        return tuple("" if token in own else token for token in self.read())


def simple_name(name: str) -> str:
    return name.partition("(")[0].partition("<")[0].rpartition(".")[2].rpartition(":")[2]


def pair(lost: Iterable[Declared], found: Iterable[Declared], former: Mapping[Key, Sequence[Key]]) -> dict[Key, Key]:
    """From each old place to the new one. `former` has the places from which things are known to have come."""
    pairing = _Pairing(lost, found)
    pairing.returns(former)
    # What was copied first and deleted later is no longer new, so it must be the same in all but its file.
    pairing.by(lambda each: (each.kind, each.owner, each.name, each.body), younger=True)
    pairing.by(lambda each: (each.owner or each.body, each.name, each.kind if each.name else ""), younger=True)
    pairing.by(lambda each: (each.kind, each.simple_owner, each.name) if each.owner else None)
    pairing.by(lambda each: (each.kind, each.name, each.body) if each.name else None)
    pairing.by_owner(lambda each: each.name)
    pairing.by_owner(lambda each: (each.kind, each.body), in_order=True)
    pairing.by_owner(lambda each: (each.kind, simple_name(each.name)))
    pairing.by(lambda each: None if each.name else (each.kind, each.file, each.body))
    pairing.by(lambda each: (each.kind, each.body) if len(each.body) >= _DISTINCTIVE else None)
    pairing.by_owner(lambda each: each.name)
    pairing.by_likeness()
    pairing.by_owner(lambda each: each.name)
    pairing.by_work()
    return {old.key: new.key for old, new in pairing.pairs}


class _Pairing:
    def __init__(self, lost: Iterable[Declared], found: Iterable[Declared]) -> None:
        self._lost = {each.key: each for each in lost}
        self._found = {each.key: each for each in found}
        self.pairs: list[tuple[Declared, Declared]] = []

    def returns(self, former: Mapping[Key, Sequence[Key]]) -> None:
        """An undo or another branch takes something back, however much it has changed in between."""
        for old in list(self._lost.values()):
            places = (self._found.get(key) for key in former.get(old.key, ()))
            if new := next((new for new in places if new and new.since > old.since), None):
                self._join(old, new)

    def by(self, trait: Callable[[Declared], Hashable], *, younger: bool = False) -> None:
        oldest = min((old.since for old in self._lost.values()), default=0)
        found = [new for new in self._found.values() if new.is_new or (younger and new.since > oldest)]
        for olds, news in self._groups(trait, trait, found):
            if len(olds) == len(news) == 1 and (news[0].is_new or news[0].since > olds[0].since):
                self._join(olds[0], news[0])

    def by_owner(self, trait: Callable[[Declared], Hashable], *, in_order: bool = False) -> None:
        """Within one type, whatever that type has become."""
        becomes = self._owners()
        found = [new for new in self._found.values() if new.is_new]
        groups = self._groups(lambda old: (becomes(old), trait(old)), lambda new: (_home(new), trait(new)), found)
        for olds, news in groups:
            if len(olds) == len(news) and (in_order or len(olds) == 1):
                for old, new in zip(olds, news, strict=True):
                    self._join(old, new)

    def by_likeness(self) -> None:
        """What was renamed or moved, and edited too. Each must be clearly the best match of the other."""
        becomes = self._owners()
        found = [new for new in self._found.values() if new.is_new]
        if len(found) * len(self._lost) > _MOST_COMPARISONS:
            places = {old.file for old in self._lost.values()}
            found = [new for new in found if new.file in places]
        scores = {
            (old, new): Indel.normalized_similarity(old.body, new.body)
            for old in self._lost.values()
            for new in found
            if old.kind == new.kind
            if becomes(old) == _home(new) or (old.name == new.name and (old.name or old.file == new.file))
        }
        rivals: dict[Declared, list[float]] = defaultdict(list)
        for (old, new), score in scores.items():
            rivals[old].append(score)
            rivals[new].append(score)
        for (old, new), score in scores.items():
            if (
                _is_enough(old, new, score)
                and sum(other > score - _MARGIN for other in (*rivals[old], *rivals[new])) == 2
            ):
                self._join(old, new)

    def by_work(self) -> None:
        """What got a new name and a new signature at once still does what it did, in the same type."""
        becomes = self._owners()
        found = [new for new in self._found.values() if new.is_new]
        for olds, news in self._groups(lambda old: (becomes(old), old.kind), lambda new: (_home(new), new.kind), found):
            works = {each: each.work() for each in (*olds, *news)} if len(olds) * len(news) <= _MOST_COMPARISONS else {}
            kept = [(old, new) for old in olds for new in news if _is_kept(works.get(old), works.get(new))]
            claims = Counter(each for both in kept for each in both)
            for old, new in kept:
                if claims[old] == claims[new] == 1:
                    self._join(old, new)

    def _owners(self) -> Callable[[Declared], str]:
        """A type that has vanished went where its declaration went, or else where most of its members did."""
        gone = {_home(old) for old in (*self._lost.values(), *(old for old, _ in self.pairs)) if not old.name}
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for old, new in self.pairs:
            if _home(old) in gone or not old.owner:
                votes[_home(old)][_home(new)] += 1 if old.name else len(self.pairs)
        moved = {home: places.most_common(1)[0][0] for home, places in votes.items()}
        return lambda old: moved.get(_home(old), _home(old))

    def _groups(
        self, of_old: Callable[[Declared], Hashable], of_new: Callable[[Declared], Hashable], found: list[Declared]
    ) -> list[tuple[list[Declared], list[Declared]]]:
        groups: dict[Hashable, tuple[list[Declared], list[Declared]]] = defaultdict(lambda: ([], []))
        for old in self._lost.values() if found else ():
            groups[of_old(old)][0].append(old)
        for new in found if groups else ():
            groups[of_new(new)][1].append(new)
        groups.pop(None, None)
        return [group for group in groups.values() if all(group)]

    def _join(self, old: Declared, new: Declared) -> None:
        self.pairs.append((self._lost.pop(old.key), self._found.pop(new.key)))


def _is_enough(old: Declared, new: Declared, likeness: float) -> bool:
    """Short members of one type differ in little more than their names, so those must have something in common."""
    size = min(len(old.body), len(new.body))
    fewer, more = sorted(
        (set(_NAME_PART.findall(simple_name(each.name or each.owner))) for each in (old, new)), key=len
    )
    if fewer <= more and (old.name != new.name or size >= _DISTINCTIVE):
        return likeness >= _ALIKE
    return likeness >= _VERY_ALIKE and size >= 3 * _DISTINCTIVE


def _is_kept(old: tuple[int, Sequence[str]] | None, new: tuple[int, Sequence[str]] | None) -> bool:
    """The new code is the old with little more than wrappers and conversions. Its literals must all be there."""
    if old is None or new is None or old[0] != new[0] or len(new[1]) > 2 * len(old[1]) + _DISTINCTIVE:
        return False
    literals = {token for token in old[1] if token[0].isdigit() or token[-1] == '"'}
    return literals.issubset(new[1]) and LCSseq.similarity(old[1], new[1]) >= _KEPT * len(old[1]) > 0


def _home(each: Declared) -> str:
    """A free function has only its file."""
    return each.owner or each.file
