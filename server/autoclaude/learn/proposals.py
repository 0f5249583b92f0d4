"""Drafts the lesson or the type mapping that would fill a gap. Its Rust is only a stand-in, for a person to edit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase

from autoclaude.csharp import bound as b
from autoclaude.csharp.types import UNKNOWN
from autoclaude.errors import AutoClaudeError
from autoclaude.patterns.checks import checked_pattern
from autoclaude.patterns.forms import syntax_of
from autoclaude.patterns.matcher import match
from autoclaude.patterns.subjects import Site, Subject
from autoclaude.port.carrying import local_name
from autoclaude.port.mappings import check_types
from autoclaude.syntax.parsing import Parsed

_TRIED_ON = 20
_TYPE_ARGUMENTS = re.compile(r"<.*>")


@dataclass(frozen=True)
class Proposal:
    csharp: str
    rust: str
    is_type: bool = False

    @property
    def arguments(self) -> list[str]:
        if self.is_type:
            return ["types", "set", self.csharp, self.rust]
        return ["teach", "--csharp", self.csharp, "--rust", self.rust]


def for_type(csharp: str) -> Proposal | None:
    proposal = Proposal(csharp, csharp.rpartition(".")[2], is_type=True)
    try:
        check_types(proposal.csharp, proposal.rust)
    except AutoClaudeError:
        return None
    return proposal


def for_code(places: Sequence[tuple[b.Unknown, Parsed]]) -> Proposal | None:
    """The pattern that matches most of the places, and the most specific among those."""
    sample = places[:: max(len(places) // _TRIED_ON, 1)]
    is_uniform = len({len(node.arguments) for node, _ in places}) == 1
    candidates = dict.fromkeys(each for node, _ in sample for each in _candidates(node, is_uniform))
    matched = {each: _matched(each, sample) for each in candidates}
    best = max(matched, key=matched.__getitem__, default=None)
    return best if best and matched[best] else None


def _matched(proposal: Proposal, places: Sequence[tuple[b.Unknown, Parsed]]) -> int:
    try:
        pattern = checked_pattern(proposal.csharp, proposal.rust)
    except AutoClaudeError:
        return 0
    subjects = (Subject(Site(parsed, [node]), syntax_of(parsed, node), node) for node, parsed in places)
    return sum(match(pattern, subject) is not None for subject in subjects)


def _candidates(node: b.Unknown, is_uniform: bool) -> Iterator[Proposal]:
    holes = [f"${letter}" for letter in ascii_lowercase[: len(node.arguments)]]
    written = [
        f"{'out' if each.out else 'ref'} {hole}" if isinstance(each, b.ByRef) else hole
        for hole, each in zip(holes, node.arguments, strict=False)
    ]
    lists = [(", ".join(written), ", ".join(holes))] if is_uniform else []
    *path, name = _TYPE_ARGUMENTS.sub("", node.name).split(".")
    if node.form == "operator" and len(holes) == 2:
        left, right = (_typed(hole, each) for hole, each in zip(holes, node.arguments, strict=True))
        yield Proposal(f"{left} {node.name} {right}", f"$a {node.name} $b")
    elif node.form == "operator" and holes:
        yield Proposal(node.name + _typed("$a", node.arguments[0]), f"{node.name}$a")
    elif node.form == "cast" and holes:
        yield Proposal(f"({node.name}){_typed('$a', node.arguments[0])}", "$a.into()")
    elif node.form in ("name", "member") and node.receiver:
        yield Proposal(f"{_typed('$it', node.receiver)}.{name}", f"$it.{local_name(name)}()")
    elif node.form in ("name", "member"):
        yield Proposal(".".join([*path[-1:], name]), f"{path[-1]}::{name}" if path else f"{local_name(name)}()")
    types = ", ".join(f"${letter}" for letter in "TUVW"[: len(node.types)])
    generics = [(f"<{types}>", f"::<{types}>"), ("", "")] if types else [("", "")]
    for (ours, theirs), (csharp, rust) in product(generics, [*lists, ("$$$args", "$$$args")]):
        if node.form == "new":
            yield Proposal(f"new {name}({csharp})", f"{name}::new({rust})")
        elif node.form == "index" and node.receiver:
            yield Proposal(f"{_typed('$it', node.receiver)}[{csharp}]", f"$it.get({rust})")
        elif node.form == "call" and node.receiver:
            yield Proposal(
                f"{_typed('$it', node.receiver)}.{name}{ours}({csharp})", f"$it.{local_name(name)}{theirs}({rust})"
            )
        elif node.form == "call":
            callee = [*path[-1:], name]
            yield Proposal(
                f"{'.'.join(callee)}{ours}({csharp})", f"{'::'.join(map(local_name, callee))}{theirs}({rust})"
            )


def _typed(hole: str, value: b.Expr) -> str:
    type_ = value.type
    if type_.kind == "array":
        return f"{hole}:{type_}" if type_.arguments[0].name.isidentifier() else hole
    name = type_.name.rpartition(".")[2]
    return f"{hole}:{name}" if name.isidentifier() and type_ != UNKNOWN and type_.kind != "parameter" else hole
