"""Pairs C# members with the Rust items that port them, and says how sure each pair is."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from autoclaude.learn.adoption import companions
from autoclaude.learn.adoption.csharp_side import Original
from autoclaude.learn.adoption.evidence import Evidence, Scales, content, is_circumstantial
from autoclaude.learn.adoption.origins import CitedFiles
from autoclaude.learn.adoption.pairs import DOUBTFUL, FLOOR, Pair, probability
from autoclaude.learn.adoption.places import Places
from autoclaude.learn.adoption.profiles import key_of
from autoclaude.learn.adoption.rust_side import Ported, RustTree

_PRIOR = -5.0
_ROUNDS = 3
_SUBSTANCE = 2.5
"""What a trait's method must share with a member, besides its name, to show that their types are one."""
_SHARE_OF_A_PORT = 1 / 3
_CLEAR_LEAD = 0.4
"""In log-odds. A pair with a rival that is nearer than this could as well be the other way round."""


@dataclass
class _Choice:
    """At most one item for each member, and one member for each item."""

    odds: dict[tuple[Original, Ported], float]
    item_of: dict[Original, Ported] = field(default_factory=dict)
    member_of: dict[Ported, Original] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for (original, item), odds in sorted(self.odds.items(), key=lambda each: -each[1]):
            if probability(odds) >= FLOOR and original not in self.item_of and item not in self.member_of:
                self.item_of[original], self.member_of[item] = item, original
        # Taking the best pair first can leave two overloads crossed.
        for original, item in self.odds:
            mine, other = self.item_of.get(original), self.member_of.get(item)
            if mine and other and other is not original and self.lead(original, item) < 0:
                self.item_of[original], self.member_of[item] = item, original
                self.item_of[other], self.member_of[mine] = mine, other

    def lead(self, original: Original, item: Ported) -> float:
        """What is lost if these two are paired instead, and their present partners with each other."""
        mine, other = self.item_of.get(original), self.member_of.get(item)
        now = (self.odds[original, mine] if mine else 0) + (self.odds[other, item] if other else 0)
        crossed = self.odds.get((other, mine), -math.inf) if mine and other else 0
        return now - self.odds[original, item] - crossed


def align(
    originals: Sequence[Original],
    tree: RustTree,
    settled: Mapping[Original, Sequence[Ported]] | None = None,
    taken: Collection[Ported] = (),
    is_rejected: Callable[[Original, str, str], bool] = lambda *_: False,
) -> list[Pair]:
    """`settled` pairs are given, and `taken` items are spoken for. `is_rejected` takes an item's file and path."""
    settled, items = settled or {}, tree.items
    search = _Search(
        originals, tree, settled, lambda o, item: item not in taken and not is_rejected(o, item.file, item.address.path)
    )
    choice = search.choose()
    pairs = {each: _pair(each, item, search.evidence(each, item)) for each, item in choice.item_of.items()}
    free = [item for item in items if item not in taken and item not in choice.member_of]
    companions.add_items(list(pairs.values()), free, search.scales)
    _doubt_close_calls(choice, pairs)
    _doubt_wrappers(originals, pairs, settled)
    alone = [original for original in originals if original not in pairs and original not in settled]
    given = [Pair(original, list(own), 1, ()) for original, own in settled.items() if own]
    found = list(pairs.values())
    for pair in companions.for_members(alone, [*found, *given], items):
        if not is_rejected(pair.original, pair.file, pair.items[0].address.path if pair.items else ""):
            found.append(pair)
    companions.add_fields(found, originals, items)
    return sorted(found, key=lambda pair: (pair.original.file, pair.original.member.start))


class _Search:
    """The pairs of each round show where types went and who calls whom, and that is evidence for the next."""

    def __init__(
        self,
        originals: Sequence[Original],
        tree: RustTree,
        settled: Mapping[Original, Sequence[Ported]],
        is_open: Callable[[Original, Ported], bool],
    ) -> None:
        self.scales = Scales(originals, tree.items)
        files = CitedFiles({original.file for original in originals})
        cited = {file: {source for source, _ in files.within(header)} for file, header in tree.headers.items()}
        for item in (item for item in tree.items if item.role == "type"):
            cited[item.file].update(source for source, _ in self.scales.cited_files[item])
        self._places = Places(originals, tree.items, cited)
        self._given = [(original, own[0]) for original, own in settled.items() if own]
        self._is_open = is_open
        self._weighed: dict[Original, dict[Ported, Evidence]] = {each: {} for each in originals if each not in settled}

    def evidence(self, original: Original, item: Ported) -> Evidence:
        return self._weighed[original][item]

    def choose(self) -> _Choice:
        for original in self._weighed:
            self._consider(original, self.scales.candidates(original))
        self._count(self._first_votes())
        choice = _Choice({})
        for _ in range(_ROUNDS):
            choice = _Choice(dict(self._odds(_CallGraph([*choice.item_of.items(), *self._given]))))
            self._count((*pair, probability(choice.odds[pair]) ** 2) for pair in choice.item_of.items())
        return choice

    def _consider(self, original: Original, candidates: Iterable[Ported]) -> None:
        known = self._weighed[original]
        for item in candidates:
            if item not in known:
                evidence = self.scales.weigh(original, item)
                known[item] = evidence if evidence and self._is_open(original, item) else {}

    def _odds(self, calls: "_CallGraph") -> Iterator[tuple[tuple[Original, Ported], float]]:
        for original, known in self._weighed.items():
            self._consider(original, self._places.neighbours(original))
            for item, evidence in known.items():
                if evidence:
                    evidence |= {"place": self._places.weigh(original, item), "calls": calls.weigh(original, item)}
                    if (total := _PRIOR + sum(evidence.values())) > _PRIOR / 2:
                        yield (original, item), total

    def _first_votes(self) -> Iterator[tuple[Original, Ported, float]]:
        """Before any place is known, each member spreads one vote over the items that it could be."""
        for original, known in self._weighed.items():
            chances = {item: math.exp(min(_PRIOR + sum(each.values()), 20)) for item, each in known.items() if each}
            total = 1 + sum(chances.values())
            yield from ((original, item, chance / total) for item, chance in chances.items() if chance > total / 10)

    def _count(self, votes: Iterable[tuple[Original, Ported, float]]) -> None:
        telling = (
            (original, item, weight)
            for original, item, weight in votes
            if not self._places.is_dictated(original, item) or content(self.evidence(original, item)) > _SUBSTANCE
        )
        self._places.count([*((*pair, 1.0) for pair in self._given), *telling])


class _CallGraph:
    """A function is known by its company: it calls the ports of what its original calls, and is called likewise."""

    def __init__(self, pairs: Sequence[tuple[Original, Ported]]) -> None:
        self._renamed: dict[str, set[str]] = defaultdict(set)
        self._callers: dict[str, set[int]] = defaultdict(set)
        self._rust_callers: dict[str, set[int]] = defaultdict(set)
        for number, (original, item) in enumerate(pairs):
            if original.key != item.key and original.role == "function":
                self._renamed[original.key].add(item.key)
            for key in original.body.calls.keys() - item.body.calls.keys():
                self._callers[key].add(number)
            for key in item.body.calls.keys() - original.body.calls.keys():
                self._rust_callers[key].add(number)

    def weigh(self, original: Original, item: Ported) -> float:
        if original.role != "function":
            return 0
        callees = sum(
            not self._renamed[key].isdisjoint(item.body.calls) for key in original.body.calls if key in self._renamed
        )
        ours, theirs = self._callers.get(original.key), self._rust_callers.get(item.key)
        callers = len(ours & theirs) / math.sqrt(len(ours) * len(theirs)) if ours and theirs else 0
        return 1.5 * callers + callees / max(len(original.body.calls), 2)


def _doubt_close_calls(choice: _Choice, pairs: Mapping[Original, Pair]) -> None:
    attached = {item for pair in pairs.values() for item in pair.items} - choice.member_of.keys()
    for original, item in choice.odds:
        mine = choice.item_of.get(original)
        # Of two copies of a function either is the port, so the slightest preference will do.
        is_copy = mine and mine.name == item.name and (mine.trait or mine.owner) == (item.trait or item.owner) != ""
        if mine is item or item in attached or choice.lead(original, item) >= (0.01 if is_copy else _CLEAR_LEAD):
            continue
        for contender in (original, choice.member_of.get(item)):
            if contender and contender in pairs and pairs[contender].score >= DOUBTFUL:
                pairs[contender].score = DOUBTFUL - 0.1
                pairs[contender].reasons += ("a rival is as likely",)


def _doubt_wrappers(
    originals: Sequence[Original], pairs: Mapping[Original, Pair], settled: Collection[Original]
) -> None:
    """A type of another name that has a few of an unported class's methods may only wrap or resemble its port."""
    for members in companions.grouped(originals, lambda original: original.member.type_name).values():
        found = [pairs[each] for each in members if each in pairs and pairs[each].is_sure]
        if any(each in settled for each in members) or any(pair.original.role == "type" for pair in found):
            continue
        functions = [each for each in members if each.role != "type" and "static" not in each.modifiers]
        held = (pair for pair in found if pair.original in functions and pair.items[0].has_self)
        for owner, own in companions.grouped(held, lambda pair: pair.items[0].owner).items():
            if key_of(owner) != key_of(members[0].owner) and len(own) < _SHARE_OF_A_PORT * len(functions):
                for pair in own:
                    pair.score = DOUBTFUL - 0.1
                    pair.reasons += ("its type has no Rust",)


def _pair(original: Original, item: Ported, evidence: Evidence) -> Pair:
    score = probability(_PRIOR + sum(evidence.values()))
    reasons = tuple(kind for kind in sorted(evidence, key=lambda kind: -evidence[kind]) if evidence[kind] >= 0.7)
    return Pair(original, [item], min(score, DOUBTFUL - 0.1) if is_circumstantial(evidence) else score, reasons)
