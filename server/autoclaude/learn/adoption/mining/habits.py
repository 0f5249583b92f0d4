"""Mines a port's conventions, and the names that it has changed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from autoclaude.learn.adoption import csharp_side
from autoclaude.learn.adoption.comparison import Compared
from autoclaude.learn.adoption.mining.paths import Paths
from autoclaude.learn.adoption.mining.votes import agreed
from autoclaude.learn.adoption.reports import Finding
from autoclaude.port.ledger import Ledger
from autoclaude.rust.declarations import parse_type
from autoclaude.rust.identifiers import snake

_Votes = Iterator[tuple[str, str]]
_PREFIXED = re.compile(r"([a-z])[A-Z]")


def conventions(pairs: Sequence[Compared], paths: Paths, ledger: Ledger) -> dict[str, Any]:
    """As `conventions.toml` has them."""
    found: dict[str, Any] = {}
    for key, votes in (("errors", _errors(pairs)), ("properties", _properties(pairs)), ("getters", _getters(pairs))):
        if habit := agreed(votes):
            found[key] = habit[0]
    # Where a part of the port has results, taking them from all new Rust would do more harm than a needless one.
    if found.get("errors") == "panic" and not agreed(_errors(pairs), share=0.9):
        del found["errors"]
    if found.get("errors") == "panic" and _spares_own_exceptions(pairs, ledger):
        found["errors"] = "own"
    # A path that starts with `crate` means nothing in another crate.
    packages = {
        pair.name: paths.package_of(pair.main.file.parent) for pair in pairs if not pair.original.is_scaffolding
    }
    if len(set(packages.values())) == 1 and (habit := agreed(_error_types(pairs, paths))):
        found["error_type"] = habit[0]
    if habit := agreed(_prefixes(pairs)):
        found |= {"field_prefixes": [habit[0]]} if habit[0] else {}
    homes = defaultdict(list)
    for pair in pairs:
        if (module := ledger.codebase.found.owner(pair.source.file)) and (package := packages.get(pair.name)):
            homes[module.name].append((package[0], pair.name))
    crates = {module: habit[0] for module, votes in homes.items() if (habit := agreed(votes))}
    return found | ({"crates": crates} if crates else {})


def _errors(pairs: Sequence[Compared]) -> _Votes:
    for pair in (
        pair for pair in pairs if pair.original.body.throws and pair.items and not pair.original.is_scaffolding
    ):
        if "Result" in pair.items[0].result:
            yield "result", pair.name
        elif pair.items[0].body.throws:
            yield "panic", pair.name


def _spares_own_exceptions(pairs: Sequence[Compared], ledger: Ledger) -> bool:
    """The C# has exception classes of its own, and too few pairs show that those became panics too."""
    members = (member for source in ledger.codebase.all_sources() for member in source.members)
    own = {
        name for each in members if each.kind == "type" and (name := csharp_side.name_of(each)).endswith("Exception")
    }
    throwing = [pair for pair in pairs if any(name in thrown for thrown in pair.original.body.throws for name in own)]
    return bool(own) and not agreed(_errors(throwing))


def _error_types(pairs: Sequence[Compared], paths: Paths) -> _Votes:
    for pair in (pair for pair in pairs if pair.items and "Result" in pair.items[0].result):
        file, result = pair.main.file, parse_type(pair.items[0].result)
        if len(result.arguments) < 2 and (alias := paths.declared(file, result.path)) and alias[1].kind == "type":
            file, result = alias[0], alias[1].type.substitute(dict(alias[1].generics))
        if result.name == "Result" and len(result.arguments) == 2:
            error = result.arguments[1]
            if not error.arguments and (path := paths.qualified(file, error.path)):
                yield path, pair.name


def _properties(pairs: Sequence[Compared]) -> _Votes:
    for pair in (pair for pair in pairs if pair.original.is_automatic and "public" in pair.original.modifiers):
        if not pair.original.modifiers & {"abstract", "override", "static"} and pair.items:
            yield "methods" if any(item.role == "function" for item in pair.items) else "fields", pair.name


def _getters(pairs: Sequence[Compared]) -> _Votes:
    for pair in (pair for pair in pairs if pair.original.role == "property"):
        name = snake(pair.original.name)
        if not name.startswith(("is_", "has_", "can_")):
            spellings = {name: "plain", f"get_{name}": "get"}
            getters = (item.name for item in pair.items if item.role == "function")
            yield from ((spellings[getter], pair.name) for getter in getters if getter in spellings)


def _prefixes(pairs: Sequence[Compared]) -> _Votes:
    for pair in pairs:
        names = pair.standing.link.details.get("names")
        for old, new in names.items() if isinstance(names, dict) else ():
            if prefix := _PREFIXED.match(old):
                yield prefix[1] if new == snake(old[1:]) else "", f"{pair.name}.{old}"


def names(pairs: Sequence[Compared], ledger: Ledger) -> list[Finding]:
    """For each pending method, the new name that the port has given to several of its namesakes."""
    votes = defaultdict(list)
    for pair in (pair for pair in pairs if pair.original.member.kind == "method" and pair.items):
        item = pair.items[0]
        # A trait's method has its name from the trait.
        votes[_signature(pair.name)].append(("" if item.address.path.startswith("<") else item.name, pair.name))
    habits = {signature: habit for signature, own in votes.items() if (habit := agreed(own)) and habit[0]}
    return [
        Finding(member.name, habit[0], tuple(habit[1]))
        for source in ledger.codebase.all_sources()
        for member in source.members
        if member.kind == "method" and (habit := habits.get(_signature(member.name)))
        if habit[0] != snake(csharp_side.name_of(member)) and not ledger.standing((source.key, member.name))
    ]


def _signature(member: str) -> str:
    name, _, parameters = member.partition("(")
    return f"{name.rpartition('.')[2]}({parameters}"
