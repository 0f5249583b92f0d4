"""Mines the Rust types that a port uses for types which it does not port itself."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from autoclaude.catalogue.loader import load, type_key
from autoclaude.catalogue.model import TypeName
from autoclaude.catalogue.signatures import parse_type as parse_type_name
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.adoption.comparison import Compared
from autoclaude.learn.adoption.mining.paths import Paths
from autoclaude.learn.adoption.mining.votes import agreed
from autoclaude.learn.adoption.profiles import key_of
from autoclaude.learn.adoption.reports import Finding
from autoclaude.port.ledger import Ledger
from autoclaude.rust.declarations import RustType, parse_type

_WRAPPERS = ("&", "&mut", "Option", "Box", "Rc", "Arc", "RefCell", "Mutex", "RwLock")
_FLOATS = {"float": "f32", "double": "f64", "decimal": ""}
_NUMBER = re.compile(r"[iuf](8|16|32|64|128|size)")
_LETTERS = {1: "<T>", 2: "<K, V>", 0: ""}


def type_mappings(pairs: Sequence[Compared], paths: Paths, ledger: Ledger) -> list[Finding]:
    """Only where the port's choice is not the catalogue's."""
    declared = {
        m.name.rpartition(".")[2].partition("<")[0]
        for s in ledger.codebase.all_sources()
        for m in s.members
        if m.kind == "type"
    }
    votes = defaultdict(list)
    for pair in (pair for pair in pairs if not pair.original.is_scaffolding):
        for written, rust in _slots(pair):
            for ours, theirs in _parts(_parsed(written), parse_type(rust)):
                if ours.name not in declared and len(ours.arguments) in _LETTERS:
                    path = paths.qualified(pair.main.file, theirs.path) if theirs.path else None
                    fits = len(theirs.arguments) == len(ours.arguments) and (path or _NUMBER.fullmatch(theirs.name))
                    fits = fits and "'" not in theirs.text
                    answer = (theirs.name, path) if fits else None
                    votes[ours.name, len(ours.arguments)].append((answer, pair.name))
    found = []
    for (name, arity), own in votes.items():
        if (habit := agreed(own, share=0.8)) and habit[0] and _is_news(name, arity, habit[0][0]):
            (rust, path), letters = habit[0], _LETTERS[arity]
            is_builtin = _NUMBER.fullmatch(rust) or not path
            rust = rust if is_builtin or not path else path.rpartition("::")[2]
            found.append(
                Finding(name + letters, rust + letters, tuple(habit[1]), () if is_builtin or not path else (path,))
            )
    return found


def _is_news(name: str, arity: int, rust: str) -> bool:
    if name in _FLOATS:
        return rust != _FLOATS[name] and rust[0] not in "iu"
    # Whether an integer is an index or a count is decided place by place, and an interface by what it holds.
    if name[0].islower() or re.fullmatch(r"I[A-Z]\w+|T([A-Z]\w*|\d*)|Action|Func|Task|Exception|Type", name):
        return False
    known = load().types.get(type_key(name, arity))
    return not (known and (known.same_as or rust in re.findall(r"\w+", f"{known.rust} {known.ordered}")))


def _slots(pair: Compared) -> Iterator[tuple[str, str]]:
    """The types that both sides give to one parameter, field or result."""
    if not pair.items:
        return
    original, item = pair.original, pair.items[0]
    theirs = {key_of(each.name.removeprefix("mut ")): each.type for each in (*item.parameters, *item.parts)}
    for name, written in (*original.parameters, *original.parts):
        if rust := theirs.get(key_of(name)):
            yield written, rust
    if original.result and item.result and original.role != "type":
        result = parse_type(item.result)
        yield original.result, result.arguments[0].text if "Result" in result.name and result.arguments else item.result


def _parsed(written: str) -> TypeName | None:
    try:
        return parse_type_name(re.sub(r"^((this|ref|in|out|params|readonly|scoped)\s+)+|(\w+\.)+", "", written))
    except (AutoClaudeError, ValueError):
        return None


def _parts(ours: TypeName | None, theirs: RustType) -> Iterator[tuple[TypeName, RustType]]:
    if ours is None:
        return
    while inner := theirs.inside(*_WRAPPERS):
        theirs = inner
    if ours.name == "?":
        yield from _parts(ours.arguments[0], theirs)
        return
    if ours.name[0].isalpha():
        yield ours, theirs
    if len(ours.arguments) == len(theirs.arguments):
        for one, other in zip(ours.arguments, theirs.arguments, strict=True):
            yield from _parts(one, other)
