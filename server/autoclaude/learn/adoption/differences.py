"""The calls, constants and throws that only one side of a linked pair has."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from autoclaude.catalogue.loader import load
from autoclaude.learn.adoption import naming, operators
from autoclaude.learn.adoption.profiles import Body, key_of
from autoclaude.learn.adoption.reports import OneSided

# Calls that only borrow, copy, wrap or convert, which the other language does without writing anything.
PLUMBING = frozenset(
    map(
        key_of,
        """clone cloned copied to_string to_owned to_vec into from try_into try_from as_ref as_mut as_str as_slice
        as_bytes as_deref iter iter_mut into_iter collect unwrap unwrap_or unwrap_or_else unwrap_or_default map map_err
        map_or and_then ok is_some is_none is_some_and is_ok is_err borrow borrow_mut lock new default vec format len
        is_empty matches with_capacity get get_mut insert take enumerate chars write rev drop wrapping_add wrapping_sub
        wrapping_mul wrapping_neg checked_add checked_sub checked_mul deref
        ToArray ToList AsSpan Invoke ConfigureAwait GetType Dispose Cast""".split(),  # noqa: SIM905
    )
)
_ABSENCES = frozenset(
    map(key_of, ("Empty", "Zero", "One", "Value", "Count", "Length", "None", "Ordinal", "InvariantCulture"))
)
_IDIOMATIC = ("0", "1")
_LIMITS = {str(2**bits - 1): ("max", "maxvalue") for bits in (7, 8, 15, 16, 31, 32, 63, 64)}
_NULL_CHECK = re.compile(r"ArgumentNullException|ThrowIfNull\b|ObjectDisposed")


@dataclass(frozen=True)
class Differences:
    only_csharp: OneSided
    only_rust: OneSided
    suspicion: float

    @property
    def is_explained(self) -> bool:
        return self.only_csharp == self.only_rust == OneSided()


class Glossary:
    """The Rust names that account for a C# name: by the catalogue, by a lesson, or by a link."""

    def __init__(self, lessons: Iterable[tuple[str, str]], links: Iterable[tuple[str, str]]) -> None:
        self._rust: dict[str, set[str]] = defaultdict(set)
        self.ported: set[str] = set()
        """The names of the linked members, and of their Rust."""
        for entry in load().entries:
            self._rust[key_of(entry.name)] |= _names(f"{entry.rust} {entry.fallible or ''}")
        for csharp, rust in lessons:
            for name in _names(csharp):
                self._rust[name] |= _names(rust)
        for csharp, rust in links:
            self._rust[key_of(csharp)].add(key_of(rust))
            self.ported |= {key_of(csharp), key_of(rust)}

    def rust_for(self, name: str) -> set[str]:
        return {name, *self._rust.get(name, ())}


def differences(csharp: Body, rust: Body, glossary: Glossary, constants: Mapping[str, Body]) -> Differences:
    """`constants` has the values behind the names of either side's constants."""
    expected = {each for word in csharp.words for each in glossary.rust_for(word)}
    telling = rust.words - PLUMBING
    missing = {name for name in csharp.words if name not in rust.words and glossary.rust_for(name).isdisjoint(telling)}
    our_calls = {
        key: name
        for key, name in csharp.calls.items()
        if key in missing and key not in PLUMBING and not name.startswith("Throw")
        if not any(_stands_for(other, name, glossary) for other in rust.calls.values())
    }
    their_calls = {
        key: name
        for key, name in rust.calls.items()
        if key not in expected and key not in PLUMBING and not _is_accessor(name, csharp)
        if not any(_stands_for(name, other, glossary) for other in csharp.calls.values())
    }
    our_names = {k: v for k, v in csharp.named.items() if k in missing and k not in _ABSENCES}
    their_names = {k: v for k, v in rust.named.items() if k not in expected and k not in _ABSENCES}
    ours = _constants(csharp, rust, our_names, constants)
    theirs = _constants(rust, csharp, their_names, constants)
    our_throws, their_throws = _throws(csharp, rust)
    our_operators, their_operators = operators.one_sided(csharp, rust), operators.one_sided(rust, csharp)

    def count(calls: Iterable[str]) -> float:
        return sum(1 if key in glossary.ported else 0.03 for key in calls)

    # One constant in the place of another is how a port goes quietly wrong, and a long rewrite must not drown it.
    swapped = min(sum(ours.values()), sum(theirs.values()), 2)
    listed = len([*ours, *theirs, *our_calls, *their_calls, *our_throws, *their_throws])
    amounts = (
        (3, sum(ours.values())), (2, sum(theirs.values())), (3 + 28 / max(listed, 2), swapped), (3, len(our_throws)),
        (1, len(their_throws)), (2.5, count(our_calls)), (1, count(their_calls)),
        (1.5, len(our_operators)), (1.5, len(their_operators)),
    )  # fmt: skip
    weight = sum(factor * math.cbrt(amount) for factor, amount in amounts)
    return Differences(
        OneSided(tuple(our_calls.values()), tuple(ours), our_throws, our_operators),
        OneSided(tuple(their_calls.values()), tuple(theirs), their_throws, their_operators),
        round(weight / (weight + 6), 3),
    )


def _names(code: str) -> set[str]:
    return set(map(key_of, re.findall(r"(?<![$\w])[A-Za-z_]\w*", code)))


def _stands_for(rust: str, csharp: str, glossary: Glossary) -> bool:
    """As `write_u32` does for `Write`, unless it is known to port something else."""
    return key_of(rust) not in glossary.ported and naming.likeness(csharp, rust.rstrip("!")) >= naming.EXTENDED


def _is_accessor(rust: str, csharp: Body) -> bool:
    return naming.essence(rust).removeprefix("set").removesuffix("mut") in csharp.words


def _constants(own: Body, other: Body, names: Mapping[str, str], constants: Mapping[str, Body]) -> dict[str, float]:
    """Each with how much it matters."""
    there = Body.of_all([other, *(constants[word] for word in other.words if word in constants)])
    found = {}
    for value, written in own.numbers.items():
        is_named = any(word in there.words for word in _LIMITS.get(value, ()))
        # Loops and ranges spell 0 and 1 in one language only, unless another number has taken their place.
        is_idiom = value in _IDIOMATIC and other.numbers.keys() <= own.numbers.keys()
        is_idiom = is_idiom and not (value == "1" and {"+", "-"} & set(operators.one_sided(own, other)))
        if value not in there.numbers and not is_named and not is_idiom:
            found[written] = 1.0
    failures = " ".join(own.throws)
    for value, written in own.strings.items():
        pieces = [piece.strip() for piece in value.split("{}") if piece.strip()] if value.strip() else [value]
        is_there = value in there.strings or all(_is_piece(piece, there.strings) for piece in pieces)
        if value and not is_there and " ".join(written.split()) not in failures:
            found[written] = 0.3 if len(value.split()) > 3 else 1
    for key, written in names.items():
        value_of = constants.get(key)
        is_inlined = (
            value_of
            and value_of.terms
            and (value_of.numbers.keys() | value_of.strings.keys()) & (other.numbers.keys() | other.strings.keys())
        )
        is_renamed = key_of(re.sub(r"\W+", "_", written)) in other.words  # `Limits.Max` and `LIMITS_MAX`
        if not (is_inlined or is_renamed or written in failures):
            found[written] = 1 if key_of(re.split(r"\.|::", written)[0]) in other.words else 0.3
    return found


def _is_piece(piece: str, strings: Iterable[str]) -> bool:
    """A concatenation on one side is one format on the other."""
    return any(piece in (part.strip() or part for part in text.split("{}")) for text in strings)


def _throws(csharp: Body, rust: Body) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Where one side fails in more places, those of its failures that are least like any of the other's."""
    ours = [each for each in csharp.throws if each != "throw"]
    # Rust's types rule out null, and what `expect` and `ok_or` state, C# leaves to its runtime.
    needed = [each for each in ours if not _NULL_CHECK.search(each)]
    stated = [each for each in rust.throws if not each.startswith(("expect", "ok_or", "unreachable", "assert"))]
    return _surplus(needed, rust.throws), _surplus(stated, ours)


def _surplus(own: list[str], other: list[str]) -> tuple[str, ...]:
    words = [set(re.findall(r"[a-z]{3,}", re.sub(r"(?=[A-Z])", " ", text).lower())) for text in (" ".join(other), *own)]
    ranked = sorted(range(len(own)), key=lambda at: len(words[at + 1] & words[0]) / (len(words[at + 1]) or 1))
    return tuple(own[at] for at in sorted(ranked[: max(len(own) - len(other), 0)]))
