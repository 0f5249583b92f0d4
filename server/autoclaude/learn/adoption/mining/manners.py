"""Mines how a port writes what Rust lets one write in several ways."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from autoclaude.learn.adoption.comparison import Compared
from autoclaude.learn.adoption.mining.paths import Paths
from autoclaude.learn.adoption.mining.votes import agreed
from autoclaude.learn.adoption.profiles import key_of
from autoclaude.rust.declarations import parse_type
from autoclaude.rust.identifiers import NUMBER_TYPE
from autoclaude.rust.index_tokens import code

_Votes = Iterator[tuple[str, str]]
_ALIAS = re.compile(rb"\busing\s+(\w+)\s*=")
_ASSIGNS = r" (?:[-+*/%^&|]|< <|> >)? ?= (?![=>])"


def conventions(pairs: Sequence[Compared], paths: Paths) -> dict[str, Any]:
    """Only those that differ from what the translator does unasked."""
    functions = [pair for pair in pairs if pair.items and pair.items[0].has_body and pair.original.has_body]
    bodies = {pair.name: " ".join(code(pair.items[0].entry.text)) for pair in functions}
    found: dict[str, Any] = {}
    for key, unusual, votes in (
        ("out_parameters", "results", _out_parameters(functions)),
        ("whole_floats", "1.", _whole_floats(functions)),
        ("changed_parameters", "let", _changed_parameters(functions, bodies)),
        ("reassignments", "let", _reassignments(bodies)),
    ):
        if (habit := agreed(votes)) and habit[0] == unusual:
            found[key] = unusual
    aliases = _aliases(functions, paths)
    return found | ({"aliases": aliases} if aliases else {})


def _out_parameters(pairs: Sequence[Compared]) -> _Votes:
    for pair in pairs:
        item = pair.items[0]
        if any(re.match(r"(ref|out) ", each.type) for each in pair.original.parameters):
            if any(each.type.startswith("&mut") for each in item.parameters):
                yield "references", pair.name
            elif item.result:
                yield "results", pair.name


def _whole_floats(pairs: Sequence[Compared]) -> _Votes:
    for pair in pairs:
        text = re.sub(r'//.*|"(\\.|[^"\\])*"', "", pair.items[0].entry.text)
        yield from ((f"1.{zero}", pair.name) for zero in re.findall(r"(?<![\w.])\d+\.(0?)(?![\w.])", text))


def _changed_parameters(pairs: Sequence[Compared], bodies: dict[str, str]) -> _Votes:
    for pair in pairs:
        for name, _ in pair.items[0].parameters:
            if name.startswith("mut "):
                yield "mut", pair.name
            elif f"let mut {name} = {name} ;" in bodies[pair.name]:
                yield "let", pair.name


def _reassignments(bodies: dict[str, str]) -> _Votes:
    """Only a variable that no inner block changes could be written either way."""
    for member, text in bodies.items():
        outermost = text.partition("{")[2].rpartition("}")[0]
        while (flatter := re.sub(r"\{[^{}]*\}", ";", outermost)) != outermost:
            outermost = flatter
        for name in dict.fromkeys(re.findall(r"\blet (?:mut )?(\w+) = (?!\1 ;)", outermost)):
            assigning = re.compile(rf"(?<=[;{{}}>] ){name}{_ASSIGNS}")
            if re.search(rf"\blet {name} = .*\blet {name} = [^;]*\b{name}\b", outermost):
                yield "let", member
            elif 0 < len(assigning.findall(outermost)) == len(assigning.findall(text)):
                yield "mut", member


def _aliases(pairs: Sequence[Compared], paths: Paths) -> dict[str, str]:
    """The port's own name for a number that the C# names by a `using` alias."""
    sources = {pair.source.key: pair.source for pair in pairs}
    declared = {name.decode() for source in sources.values() for name in _ALIAS.findall(source.parsed.source)}
    votes = defaultdict(list)
    for pair in pairs if declared and not paths.has_several_crates else ():
        theirs = {key_of(each.name.removeprefix("mut ")): each.type for each in pair.items[0].parameters}
        for name, written in pair.original.parameters:
            if (alias := written.split()[-1] if written else "") in declared and key_of(name) in theirs:
                rust = parse_type(theirs[key_of(name)])
                rust = rust.inside("&", "&mut") or rust
                found = paths.declared(pair.main.file, rust.path) if rust.path else None
                is_number = found and found[1].kind == "type" and NUMBER_TYPE.fullmatch(found[1].type.name)
                votes[alias].append((paths.qualified(pair.main.file, rust.path) if is_number else None, pair.name))
    return {alias: habit[0] for alias, own in votes.items() if (habit := agreed(own)) and habit[0]}
