"""Weighs what a C# member and a Rust item have in common, apart from where they lie. Weights are log-odds."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from autoclaude.learn.adoption import naming
from autoclaude.learn.adoption.csharp_side import Original
from autoclaude.learn.adoption.origins import CitedFiles, citations
from autoclaude.learn.adoption.profiles import Profile, key_of
from autoclaude.learn.adoption.rust_side import Ported

Evidence = dict[str, float]
"""By kind: `name`, `signature`, `body`, `literals`, `comments`, `origin comment`, `place` and `calls`."""

_RARE = 6
"""A feature that more items than this have does not make them candidates."""
_NAMESAKES = 20
_TARGETS = {
    "type": ("type",),
    "function": ("function",),
    "constructor": ("function",),
    "property": ("function", "field", "constant"),
}


class Rarity:
    """Weighs features by how few items have them, and finds those items."""

    def __init__(
        self, ours: Sequence[Profile], theirs: Sequence[Ported], features: Callable[[Profile], frozenset[str]]
    ) -> None:
        self._features = features
        self._holders: dict[str, list[Ported]] = defaultdict(list)
        for item in theirs:
            for feature in features(item):
                self._holders[feature].append(item)
        counts = Counter(feature for each in ours for feature in features(each))
        self.weights = {
            feature: 1 / math.sqrt(max(count, len(self._holders[feature])))
            for feature, count in counts.items()
            if feature in self._holders
        }
        self._masses: dict[Profile, float] = {}

    def shared(self, one: Profile, other: Profile) -> float:
        common = self._features(one) & self._features(other)
        return math.fsum(map(self.weights.__getitem__, common)) if common else 0

    def mass(self, profile: Profile) -> float:
        # What only one language has is mostly its own library and idiom, and says little.
        if profile not in self._masses:
            self._masses[profile] = math.fsum(self.weights.get(each, 0.15) for each in self._features(profile))
        return self._masses[profile]

    def cosine(self, one: Profile, other: Profile) -> tuple[float, float]:
        """With the weight that it rests on."""
        shared = self.shared(one, other)
        return (shared / math.sqrt(self.mass(one) * self.mass(other)) if shared else 0), shared

    def sharers(self, original: Profile, least: float) -> Iterator[Ported]:
        found: dict[Ported, float] = defaultdict(float)
        for feature in sorted(self._features(original)):
            if len(holders := self._holders.get(feature, ())) <= _RARE:
                for item in holders:
                    found[item] += self.weights[feature]
        return (item for item, weight in found.items() if weight >= least)


class Scales:
    def __init__(self, originals: Sequence[Original], items: Sequence[Ported]) -> None:
        self.terms = Rarity(originals, items, lambda each: each.terms)
        self.phrases = Rarity(originals, items, lambda each: each.phrases)
        self.literals = Rarity(originals, items, cache(_telling_literals))
        self._namesakes: dict[str, list[Ported]] = defaultdict(list)
        self._citing: dict[str, list[Ported]] = defaultdict(list)
        self._citations = {item: citations(item.comments) for item in items}
        files = CitedFiles({original.file for original in originals})
        self.cited_files = {item: list(files.within(item.comments)) for item in items}
        for item in items:
            for key in {item.key, naming.essence(item.name)}:
                self._namesakes[key].append(item)
            for name in {citation.path[-1] for citation in self._citations[item]}:
                self._citing[name].append(item)
        self._overloads = Counter((each.member.type_name, each.role, each.name) for each in originals)
        self._owners: dict[str, set[str]] = defaultdict(set)
        for original in originals:
            self._owners[original.key].add(original.member.type_name)

    def candidates(self, original: Original) -> Iterable[Ported]:
        """Those that stand out wherever they lie."""
        for key in sorted(naming.spellings(original)):
            if len(namesakes := self._namesakes.get(key, ())) <= _NAMESAKES:
                yield from namesakes
        yield from self._citing.get(original.name, ())
        yield from self.terms.sharers(original, 1.5)
        yield from self.phrases.sharers(original, 2)
        yield from self.literals.sharers(original, 0.5)

    def weigh(self, original: Original, item: Ported) -> Evidence | None:
        """None if the item cannot be its port, or nothing speaks for it."""
        if item.role not in _TARGETS[original.role] or original.is_test != item.is_test:
            return None
        name = naming.name_likeness(original, item)
        body, weight = self.terms.cosine(original, item)
        comments, copied = self.phrases.cosine(original, item)
        origin = self._origin(original, item)
        if name < 0.3 and body < 0.2 and copied < 1 and origin <= 0:
            return None
        is_overloaded = self._overloads[original.member.type_name, original.role, original.name] > 1
        return {
            "name": self._name(original, item, name),
            "signature": _parts(original, item)
            if original.role == "type"
            else _signature(original, item, is_overloaded),
            "body": 5 * body * _saturated(weight, 1) - self._unlike(original, item, body),
            "literals": 2 * _saturated(self.literals.shared(original, item), 1.5),
            "comments": 4.5 * math.sqrt(comments) * _saturated(copied, 4),
            "origin comment": origin,
        }

    def _name(self, original: Original, item: Ported, likeness: float) -> float:
        """A long name that few have is worth more than `new` or `size`."""
        if (
            likeness < naming.SAME
            and original.member.type_name in self._owners.get(item.key, ())
            and item.role != "type"
        ):
            likeness /= 2  # The name is that of another member of the type.
        if likeness < naming.CUSTOMARY:
            return 3.5 * likeness - 1
        rivals = len(self._owners[original.key]) * len(self._namesakes[item.key])
        return 6 * likeness - 3 + min(len(item.key) / 10, 1.5) / math.sqrt(max(rivals, 1))

    def _unlike(self, original: Original, item: Ported, body: float) -> float:
        """Two long bodies with nothing in common count against a pair, as does an empty one."""
        if not (original.has_body and item.has_body):
            return 0
        if not item.terms and len(original.terms) > 3 and not item.entry.has_gap:
            return 2.5
        return max(1 - body / 0.15, 0) * _saturated(min(self.terms.mass(original), self.terms.mass(item)), 3)

    def _origin(self, original: Original, item: Ported) -> float:
        member, weight = original.member, 0.0
        for citation in self._citations[item]:
            if citation.names(original):
                strength = 4.5 * citation.is_origin + 3.0 * (len(citation.path) > 1)
                weight = max(weight, strength + {True: 2, False: -3, None: 0}[citation.fits_overload(original)])
        for file, line in self.cited_files[item]:
            if file == original.file:
                weight += 3.5 if line and member.line - 3 <= line <= member.end_line else 1
        return weight


def is_circumstantial(evidence: Evidence) -> bool:
    """Whether only its place and its shape speak for a pair, which would be as true of any other member there."""
    return evidence["name"] < 1.4 and content(evidence) + evidence["name"] < 2


def content(evidence: Evidence) -> float:
    return sum(evidence.get(kind, 0) for kind in ("body", "literals", "comments", "origin comment", "calls"))


def _telling_literals(profile: Profile) -> frozenset[str]:
    return frozenset(term for term in profile.terms if term[0] in '#"' and len(term) > 4)


def _saturated(amount: float, scale: float) -> float:
    return 1 - math.exp(-amount / scale)


def _overlap(ours: Iterable[str], theirs: Iterable[str]) -> float:
    one, other = set(ours), set(theirs)
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1


def _parts(original: Original, item: Ported) -> float:
    is_enum = original.member.node.type == "enum_declaration"
    fits = item.entry.kind == "trait" if original.is_interface else item.entry.kind == ("enum" if is_enum else "struct")
    ours, theirs = ([key_of(part.name) for part in each.parts] for each in (original, item))
    shared = 2.5 * _overlap(ours, theirs) * _saturated(len(ours), 2) if ours and theirs else 0
    return shared + 0.4 * fits


def _signature(original: Original, item: Ported, is_overloaded: bool) -> float:
    results = naming.type_words(original.result), naming.type_words(item.result.replace("Self", item.owner))
    weight = 0.4 * _overlap(*results) if original.role != "constructor" else 0
    if item.role != "function":
        # A property that computes something is not ported by a field of its name.
        return weight + (0.6 if original.is_automatic else 0 if len(original.terms) <= 2 else -1.5)
    if original.role != "property" and original.has_body != item.has_body:
        weight -= 1 + 2 * ("static" in original.modifiers)
    ours, theirs = original.parameters, item.parameters
    if item.name in ("fmt", "hash") and item.trait:
        theirs = ()
    if ours and item.has_self and ("static" in original.modifiers or ours[0].type.startswith("this ")):
        ours = ours[1:]
    if len(ours) != len(theirs):
        ours = tuple(each for each in ours if not each.type.startswith("out "))
    weight += 0.4 if len(ours) == len(theirs) else -0.5 * min(abs(len(ours) - len(theirs)), 3)
    if ours and theirs:
        names = _overlap(*([key_of(each.name.removeprefix("mut ")) for each in side] for side in (ours, theirs)))
        types = (
            _overlap(naming.type_words(a.type), naming.type_words(b.type)) for a, b in zip(ours, theirs, strict=False)
        )
        weight += 1.2 * names * _saturated(len(ours), 1.5) + 1.6 * sum(types) / max(len(ours), len(theirs)) - 0.7
    # Porters reshape parameters freely, so a difference matters mostly where there are overloads to tell apart.
    return weight if is_overloaded else max(weight, weight / 3)
