"""Works out where each C# type went: to which Rust types, and to which files."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import PurePosixPath

from autoclaude.learn.adoption import naming
from autoclaude.learn.adoption.csharp_side import Original
from autoclaude.learn.adoption.profiles import key_of, words_of
from autoclaude.learn.adoption.rust_side import Ported

_AFFIXES = re.compile(r"^UT_|(?<=\w)(Extensions?|Ext|_ext|Helpers?|Utils?|Tests?|_tests?)$")
_Votes = dict[tuple[str, str], dict[Original, float]]


class Places:
    """Names give a first guess. Then the pairs that have been found vote, each for its neighbours."""

    def __init__(self, originals: Sequence[Original], items: Sequence[Ported], cited: Mapping[str, set[str]]) -> None:
        """`cited` has the C# files that each Rust file says it came from."""
        self._cited = cited
        self._static = {each.member.name for each in originals if each.role == "type" and "static" in each.modifiers}
        self._concrete = {
            each.member.name
            for each in originals
            if each.role == "type" and not each.is_interface and not each.modifiers & {"static", "abstract"}
        }
        self._type_keys = {_stripped(each.owner) for each in originals}
        self._at: dict[str, list[Ported]] = defaultdict(list)
        self._named: dict[str, dict[str, None]] = defaultdict(dict)
        for item in items:
            self._at[item.file].append(item)
            self._at[_holder(item)].append(item)
            for name in _module_names(item.file):
                self._named[_stripped(name)][item.file] = None
            if item.owner:
                self._named[_stripped(item.owner)][_holder(item)] = None
        for file, sources in cited.items():
            for source in sources:
                self._named[source][file] = None
        self.count(())

    def count(self, pairs: Iterable[tuple[Original, Ported, float]]) -> None:
        """Replaces the votes by those of these pairs, each with its weight."""
        self._votes: _Votes = defaultdict(dict)
        self._voted: dict[str, dict[str, None]] = defaultdict(dict)
        for original, item, weight in pairs:
            for source, place in ((original.member.type_name, _holder(item)), (original.file, item.file)):
                votes = self._votes[source, place]
                votes[original] = max(votes.get(original, 0), weight)
                if sum(votes.values()) > 0.7:
                    self._voted[source][place] = None
        self._totals = {key: sum(votes.values()) for key, votes in self._votes.items()}
        self._strongest: dict[str, float] = defaultdict(float)
        for (_, place), total in self._totals.items():
            self._strongest[place] = max(self._strongest[place], total)

    def neighbours(self, original: Original) -> Iterator[Ported]:
        names = (_stripped(original.owner), _stripped(_stem(original.file)), original.file)
        places = [place for name in names for place in self._named.get(name, ())]
        places += [
            place for source in (original.member.type_name, original.file) for place in self._voted.get(source, ())
        ]
        return (item for place in dict.fromkeys(places) for item in self._at.get(place, ()))

    def weigh(self, original: Original, item: Ported) -> float:
        """As log-odds."""
        is_static = original.member.type_name in self._static
        is_cited = original.file in self._cited.get(item.file, ())
        file_name = max(_file_likeness(name, item.file) for name in (_stem(original.file), original.owner))
        file = max(file_name, is_cited, self._support(original, original.file, item.file))
        voted = self._support(original, original.member.type_name, _holder(item))
        folders = 0.6 * _folders_alike(original.file, item.file)
        # A mock among the tests is not the port of the real thing.
        among_tests = original.is_scaffolding or original.is_test, item.is_scaffolding or item.is_test
        setting = folders - {(False, True): 3, (True, False): 1.5}.get(among_tests, 0)
        if original.role == "type":
            return 0.8 + 0.7 * (original.key == item.key) + 2.4 * voted + 1.2 * file + setting + is_cited
        named = _alike(original.owner, item.owner)
        if is_static or not item.owner:
            # Static members become free functions, extension traits, or methods of the type that they extend.
            extended = original.parameters[0].type.partition("this ")[2] if original.parameters else ""
            is_free = is_static or original.is_test or "static" in original.modifiers
            named = max(
                named,
                _alike(original.owner, item.trait),
                0.8 * _alike(extended, item.owner),
                file * (0.9 if is_free else 0.5),
            )
        owner = max(named, voted, naming.is_prefixed(original, item))
        # The item's type is the port of another C# type, whose members it is more likely to port.
        is_namesake = bool(item.owner) and _stripped(item.owner) in self._type_keys
        claimed = max(is_namesake, 1 - math.exp(-self._strongest.get(_holder(item), 0) / 3) if item.owner else 0)
        doubt = 3 * claimed + 1.5 * self.is_dictated(original, item)
        return 2.8 * owner + 0.8 * file + setting + 0.7 * is_cited - doubt * (1 - owner)

    def is_dictated(self, original: Original, item: Ported) -> bool:
        """Whether a trait gave the item its name and signature, which any class of that interface would share."""
        return item.is_in_trait and original.member.type_name in self._concrete

    def _support(self, original: Original, source: str, place: str) -> float:
        """From 0 to 1. A pair cannot vote for itself, and a few strays do not outvote the rightful owner."""
        total = self._totals.get((source, place), 0)
        others = total - self._votes[source, place].get(original, 0) if total else 0
        return (1 - math.exp(-others / 1.5)) * math.sqrt(total / self._strongest[place]) if others > 0 else 0


def _holder(item: Ported) -> str:
    """A type is one place, over however many files its `impl` blocks are spread."""
    return f"type {item.owner}" if item.owner else f"free {item.file}"


@cache
def _stem(file: str) -> str:
    path = PurePosixPath(file)
    if path.name in ("mod.rs", "lib.rs", "main.rs"):
        return next((part for part in reversed(path.parts[:-1]) if part != "src"), "").replace("-", "_")
    return path.stem.replace(".", "_")


@cache
def _module_names(file: str) -> tuple[str, ...]:
    """Rust does not repeat itself: `BooleanType` becomes `types/boolean.rs`."""
    stem, parent = _stem(file), PurePosixPath(file).parent.name.removesuffix("s")
    return stem, f"{stem}_{parent}", f"{parent}_{stem}"


def _file_likeness(csharp: str, file: str) -> float:
    stem, *longer = _module_names(file)
    return max(_alike(csharp, stem), naming.CUSTOMARY * (key_of(csharp) in map(key_of, longer)))


@cache
def _stripped(name: str) -> str:
    return key_of(_AFFIXES.sub("", name))


def _alike(csharp: str, rust: str) -> float:
    likeness = naming.likeness(csharp, rust)
    if likeness < naming.CUSTOMARY and csharp and _stripped(csharp) == _stripped(rust):
        return 0.8
    return likeness if likeness >= naming.CUSTOMARY else likeness * 0.5


@cache
def _folder_words(file: str) -> frozenset[str]:
    parts = re.split(r"[/.-]", file.rpartition("/")[0])
    return frozenset(word for part in parts if part for word in words_of(part)) - {"src", "crates"}


def _folders_alike(csharp: str, rust: str) -> float:
    ours, theirs = _folder_words(csharp), _folder_words(rust)
    return len(ours & theirs) / len(ours | theirs) if ours or theirs else 1
