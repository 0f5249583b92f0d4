"""Mines the Rust types that a port uses for types which it does not port itself."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from autoclaude.catalogue.loader import load, type_key
from autoclaude.catalogue.model import TypeName
from autoclaude.catalogue.signatures import parse_type as parse_type_name
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.adoption.comparison import Compared
from autoclaude.learn.adoption.csharp_side import name_of
from autoclaude.learn.adoption.mining.paths import Paths
from autoclaude.learn.adoption.mining.votes import agreed
from autoclaude.learn.adoption.profiles import key_of
from autoclaude.learn.adoption.reports import Finding
from autoclaude.port.codebase import Source
from autoclaude.port.ledger import Ledger
from autoclaude.rust.declarations import RustType, parse_type
from autoclaude.rust.identifiers import NUMBER_TYPE

_WRAPPERS = ("&", "&mut", "Option", "Box", "Rc", "Arc", "RefCell", "Mutex", "RwLock")
_FLOATS = {"float": "f32", "double": "f64", "decimal": ""}
_ALIAS = re.compile(rb"\busing\s+(\w+)\s*=")
_LETTERS = {1: "<T>", 2: "<K, V>", 0: ""}


def type_mappings(pairs: Sequence[Compared], paths: Paths, ledger: Ledger) -> list[Finding]:
    """Only where the port's choice is not the catalogue's."""
    declared = {name for source in ledger.codebase.all_sources() for name in _declared_in(source)}
    votes = defaultdict(list)
    for pair in (pair for pair in pairs if not pair.original.is_scaffolding):
        for written, rust in _slots(pair):
            for ours, theirs in _parts(_parsed(written), parse_type(rust)):
                if ours.name not in declared and len(ours.arguments) in _LETTERS:
                    # A mapping cannot add or drop an argument, nor give a lifetime.
                    fits = len(theirs.arguments) == len(ours.arguments) and "'" not in theirs.text
                    path = (
                        theirs.name
                        if NUMBER_TYPE.fullmatch(theirs.name)
                        else paths.qualified(pair.main.file, theirs.path)
                    )
                    votes[ours.name, len(ours.arguments)].append((path if fits else None, pair.name))
    found = []
    for (name, arity), own in votes.items():
        path, examples = agreed(own, share=0.8) or (None, [])
        # A mapping holds in every crate.
        if (
            path
            and not (path.startswith("crate::") and paths.has_several_crates)
            and _is_news(name, arity, rust := path.rpartition("::")[2])
        ):
            imports = (path,) if path != rust else ()
            found.append(Finding(name + _LETTERS[arity], rust + _LETTERS[arity], tuple(examples), imports))
    return found


def _declared_in(source: Source) -> Iterator[str]:
    yield from (name_of(member) for member in source.members if member.kind == "type")
    yield from (alias.decode() for alias in _ALIAS.findall(source.parsed.source))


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
