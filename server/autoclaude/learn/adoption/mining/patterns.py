"""Mines small patterns: a C# call that several pairs port by the same Rust around the same operands."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from tree_sitter import Node

from autoclaude.csharp import bound as b
from autoclaude.csharp.binder import bind
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.adoption.comparison import Compared
from autoclaude.learn.adoption.differences import PLUMBING
from autoclaude.learn.adoption.mining.idioms import HOLES, Chains, Site, called_in, sites
from autoclaude.learn.adoption.mining.paths import Paths
from autoclaude.learn.adoption.mining.votes import SEVERAL, agreed
from autoclaude.learn.adoption.profiles import key_of
from autoclaude.patterns.lessons import check_pattern
from autoclaude.port.ledger import Ledger

_PLAIN = ("primitive", "string")
_Bound = Mapping[tuple[str, int, int], list[b.Expr]]


@dataclass(frozen=True)
class Sighting:
    site: Site
    template: str
    rust: str


@dataclass(frozen=True)
class MinedPattern:
    csharp: str
    rust: str
    sightings: tuple[Sighting, ...]
    changes: tuple[str, ...] = ()
    """The holes that its Rust changes."""


def small_patterns(
    pairs: Sequence[Compared], paths: Paths, ledger: Ledger, mapped: Container[str]
) -> list[MinedPattern]:
    """`mapped` are the library types that the port replaces, so that the catalogue's Rust for their members is void."""
    chains = cache(lambda pair: Chains(pair, paths))
    by_text = defaultdict(list)
    for site in (site for pair in pairs for site in sites(pair)):
        by_text[site.pattern()].append(site)
    seen: dict[Site, list[tuple[str, str]]] = {}
    for own in (own for own in by_text.values() if len({site.pair for site in own}) >= SEVERAL):
        found = {site: templates for site in own if (templates := chains(site.pair).templates(site)) is not None}
        counts = Counter(each for each, _ in {(_unborrowed(t), site.pair) for site in found for t, _ in found[site]})
        if max(counts.values(), default=0) >= SEVERAL:
            seen |= found
    # Binding is the slow part, so syntax alone has to show that there is something to find.
    bound = _bind(ledger, {(site.pair.source.key, site.pair.name) for site in seen}) if seen else {}
    by_pattern = defaultdict(list)
    for site in seen:
        if pattern := _mapped_pattern(site, bound, mapped) or _typed_pattern(site, bound, ledger):
            by_pattern[pattern].append(site)
    mined = (
        _agreed(pattern, {site: seen[site] for site in own}, bound, pairs, mapped)
        for pattern, own in by_pattern.items()
    )
    return list(filter(None, mined))


def _agreed(
    csharp: str,
    seen: Mapping[Site, list[tuple[str, str]]],
    bound: _Bound,
    pairs: Sequence[Compared],
    mapped: Container[str],
) -> MinedPattern | None:
    habit = agreed(
        (_unborrowed(template), site.pair) for site, own in seen.items() for template, _ in own or [("", "")]
    )
    if not (habit and habit[0]):
        return None
    sightings = tuple(
        Sighting(site, *each) for site, own in seen.items() for each in own if _unborrowed(each[0]) == habit[0]
    )
    # An operand that was a reference already needed no `&`.
    rust, site = max((sighting.template for sighting in sightings), key=len), sightings[0].site
    if not _mapped_pattern(site, bound, mapped) and not _is_sound(site, rust, bound, pairs):
        return None
    try:
        check_pattern(csharp, rust)
    except AutoClaudeError:
        return None
    is_changing = _mapped_pattern(site, bound, mapped) and site.is_statement
    return MinedPattern(csharp, rust, sightings, (HOLES[0],) if is_changing else ())


def _is_sound(site: Site, rust: str, bound: _Bound, pairs: Sequence[Compared]) -> bool:
    meaning = _meaning(site, bound, site.node)
    if "?" in rust.replace(":?}", "") or not _accounts_for(site, rust, pairs):
        return False
    return not isinstance(meaning, b.LibraryCall) or _restyles(meaning, rust)


def _mapped_pattern(site: Site, bound: _Bound, mapped: Container[str]) -> str | None:
    """For a method of a mapped type. Each overload is a pattern of its own."""
    values = [_meaning(site, bound, hole) for hole in site.holes]
    types = [value.type for value in values if value is not None]
    is_call = isinstance(_meaning(site, bound, site.node), b.LibraryCall) and site.pattern().startswith(f"${HOLES[0]}.")
    if not is_call or len(types) < len(values) or types[0].name not in mapped:
        return None
    is_plain = all((each.arguments[0] if each.kind == "array" else each).kind in _PLAIN for each in types[1:])
    return site.pattern([types[0].name, *map(str, types[1:])]) if is_plain else None


def _accounts_for(site: Site, rust: str, pairs: Sequence[Compared]) -> bool:
    """Whether the Rust is there because of this C#, and does not merely use the same operands."""
    called, name = called_in(rust), key_of(site.name)
    if called and called <= PLUMBING and site.node.type == "invocation_expression" and site.holes:
        return False
    words = set(map(key_of, re.findall(r"(?<!\$)\b\w+", rust)[-2:]))
    having = [pair for pair in pairs if any(words <= item.body.words for item in pair.items)]
    return sum(name in pair.original.body.words for pair in having) >= (0.5 if site.holes else 0.8) * len(having)


def _restyles(call: b.LibraryCall, rust: str) -> bool:
    """Whether it spells the catalogue's function another way, or calls a helper that the port chose.

    Another function of the standard library, such as `round` for `round_ties_even`, would change behaviour.
    """
    known = call.entry.rust
    if re.sub(r"\$\w+|[&\s]", "", known) == re.sub(r"\$\w+|[&\s]", "", rust):
        return False
    is_helper = re.match(r"(?!(std|core|alloc|char|str|[iuf]\d+|[iu]size)::)[a-z]\w*::", rust)
    called = called_in(rust)
    return bool(is_helper) or (
        bool(called) and called <= set(map(key_of, re.findall(r"\w+", re.sub(r"_f(32|64)\b", "", known))))
    )


def _typed_pattern(site: Site, bound: _Bound, ledger: Ledger) -> str | None:
    """None where a link or the catalogue knows better how operands are borrowed and what comes back."""
    meaning = _meaning(site, bound, site.node)
    types = [value.type if (value := _meaning(site, bound, hole)) else None for hole in site.holes]
    if isinstance(meaning, b.LibraryCall):
        if not meaning.entry.static or not all(each and each.kind in _PLAIN for each in types):
            return None
        return site.pattern([str(each) for each in types])
    if isinstance(meaning, b.Call | b.New):
        method = meaning.method if isinstance(meaning, b.Call) else meaning.constructor
        if method.member is None or ledger.standing((method.path, method.member.name)):
            return None
        if isinstance(meaning, b.Call) and meaning.receiver is None and site.pattern().startswith(f"{site.name}("):
            return f"{method.owner.name}.{site.pattern()}"
    elif not isinstance(meaning, b.Unknown):
        return None
    text = site.pattern()
    if not text.startswith(f"${HOLES[0]}."):
        # A bare name means something else in every class.
        return text if re.match(r"new |\w+\.", text) else None
    receiver = types[0] and (types[0].written if types[0].kind == "unknown" else types[0].name)
    is_named = receiver and re.fullmatch(r"\w+", receiver)
    return site.pattern([receiver, *[""] * len(types)]) if receiver and is_named else None


def _meaning(site: Site, bound: _Bound, node: Node) -> b.Expr | None:
    """Before any conversion that its context asks for."""
    found = bound.get((site.pair.source.key, *node.byte_range), ())
    return next((each for each in found if not isinstance(each, b.Convert)), None)


def _bind(ledger: Ledger, members: set[tuple[str, str]]) -> _Bound:
    program = bind({source.key: source.parsed for source in ledger.codebase.all_sources()})
    found = defaultdict(list)
    for method in (method for symbol in program.types for method in symbol.methods):
        if method.body and method.member and (method.path, method.member.name) in members:
            for node in _expressions(method.body):
                found[method.path, node.start, node.end].append(node)
    return found


def _expressions(body: b.Node) -> Iterator[b.Expr]:
    return (node for node in b.walk(body) if isinstance(node, b.Expr))


def _unborrowed(template: str) -> str:
    return template.replace("&$", "$")
