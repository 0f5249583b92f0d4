"""Tells a better way to port some C# from an edit that holds only where it was made.

Each function gives the reason why there is no general rule, or nothing.
"""

import re
from collections import Counter
from functools import cache

from autoclaude.csharp.binder.catalog import library_index
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.coercions import bare, last_name, peeled
from autoclaude.learn.diff import is_gap
from autoclaude.learn.holes import Abstraction
from autoclaude.learn.terms import Term
from autoclaude.learn.wording import head_of, heads_in, likeness, says_the_opposite, words
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import snake
from autoclaude.rust.printer import show
from autoclaude.rust.templates import parse_template
from autoclaude.rust.variables import free_variables
from autoclaude.rust.walk import walk

LOGIC = "it changes what the code does"
_DATA = ("primitive", "string", "array", "tuple", "nullable", "parameter")
_PLACEHOLDERS = re.compile(r'0|0\.0|true|false|None|\(\)|""\.\w+\(\)|\w+::(new|default)\(\)|vec!\[\]')
_PRESENTING = re.compile(
    r"clone|copy|deep|unwrap|value|or|throw|not|null|configure|await|cast|convert|from|intern|read|only|span|memory"
    r"|array|list|immutable|enumerable|string|u?int\d*|\d+|long|byte|double|single|float"
)
_FALLBACKS = frozenset(("unwrap_or", "unwrap_or_default", "unwrap_or_else", "ok"))


def against_any(found: Abstraction) -> str:
    template = found.template
    if any(map(is_gap, walk(template))):
        return "it is not finished"
    if outside := outside_variables(found):
        return f"it uses `{outside[0]}`, which that C# does not"
    if any(isinstance(node, rs.Jump) for node in _outside_closures(template)):
        return "it leaves the code around it"
    if lost := next((each for each in found.dropped if _is_data(each)), None):
        return f"it leaves out `{lost.text}`"
    if any(each.is_function or (not each.children and each.seen is None and each.variables) for each in found.fixed):
        return "it rewrites a lambda"
    return _against_stand_in(found) or _against_logic(found)


def outside_variables(found: Abstraction) -> list[str]:
    return sorted(free_variables(found.template) - _allowed_self(found.term))


def _against_stand_in(found: Abstraction) -> str:
    term, core = found.term, peeled(found.template)[0]
    if term.node.type != "invocation_expression":
        return ""
    is_cut_short = isinstance(core, rs.Field) and isinstance(core.receiver, rs.Hole) and _is_data(term.receiver)
    if is_cut_short or (isinstance(core, rs.Name) and last_name(core.text).islower()):
        return "it is not finished"
    if isinstance(core, rs.Hole) and not _only_presents_its_value(term):
        return "it leaves out the call"
    has_operands = any(not each.is_literal for each in term.children)
    if _PLACEHOLDERS.fullmatch(show(found.template)) and (has_operands or likeness(term, core) == 0):
        return "it is a stand-in"
    return ""


def _only_presents_its_value(call: Term) -> bool:
    """Going by its name, as `ToString`, `AsSpan` and `GetValueOrThrow` do. Rust may need no call for that."""
    return all(_PRESENTING.fullmatch(word) for word in words(call.name))


def _against_logic(found: Abstraction) -> str:
    term, core = found.term, peeled(found.template)[0]
    if says_the_opposite(words(term.text), words(show(found.example))):
        return LOGIC
    if (
        isinstance(core, rs.Binary | rs.Unary)
        and term.uses_a_member
        and any(likeness(term, each) > 2 for each in walk(core))
    ):
        # The call itself is there under its own name, so the rest was added to it.
        return LOGIC
    arithmetic = [
        each for each in found.fixed if each.node.type == "binary_expression" and each.type.kind == "primitive"
    ]
    has_literal = any(part.is_literal and part in found.fixed for each in arithmetic for part in each.children)
    operands = (side for node in walk(core) if isinstance(node, rs.Binary) for side in (node.left, node.right))
    # An operand is still worked out, but in another way.
    return LOGIC if has_literal or (arithmetic and any(isinstance(each, rs.Hole) for each in operands)) else ""


def against_correction(found: Abstraction, old: rs.Node) -> str:
    """For Rust that the translator had got by itself, and so did what the C# does."""
    term, before, after = found.term, bare(old), bare(found.example)
    was, now = Counter(heads_in(before)), Counter(heads_in(after))
    if isinstance(peeled(found.template)[0], rs.Hole) or any(each == before for each in walk(after)):
        return LOGIC
    is_lesson = term.kind == "taught"
    if _callees(before) == _callees(after) and not (is_lesson and _keeps_operands(found)):
        return LOGIC
    if not is_lesson and (_FALLBACKS.intersection(now - was) or _changes_a_literal(found, before, after)):
        return LOGIC
    if says_the_opposite(words(" ".join(was)), words(" ".join(now))):
        return LOGIC
    added = list((now - was).elements())
    if len(added) == 1 and was - now and _is_a_sibling(found, added[0]):
        return LOGIC
    if isinstance(after, rs.Binary) and not heads_in(found.template) and not found.fixed and not is_lesson:
        # Plain arithmetic equals a call only for some fixed argument, as `x * x` does `Math.Pow(x, 2)`.
        return LOGIC
    if was and not was - now and added and not is_lesson and _paths(before) <= _paths(after):
        return LOGIC
    return ""


def _is_a_sibling(found: Abstraction, name: str) -> bool:
    """It calls another member of the same type, and nothing makes up for that, as the 2 does in `Math.Log(x, 2)`."""
    has_closure = any(isinstance(node, rs.Closure) for node in walk(found.template))
    absorbs = any(each.text in name if each.is_literal else each.children for each in found.fixed)
    return not (has_closure or absorbs) and name in _of_other_members(found.term)


def _keeps_operands(found: Abstraction) -> bool:
    return not found.fixed and not found.dropped


def _callees(code: rs.Node) -> Counter[tuple[type, str]]:
    return Counter(
        (type(node), head) for node in walk(code) if (head := head_of(node)) and not isinstance(node, rs.Name)
    )


def _paths(code: rs.Node) -> set[str]:
    return {head for node in walk(code) if "::" in (head := head_of(node))}


def _changes_a_literal(found: Abstraction, before: rs.Node, after: rs.Node) -> bool:
    """A number or a text of the C# is gone, and another has come."""
    written = {
        _value(code)
        for each in found.fixed
        if each.is_literal or each.node.type.startswith("interp")
        for code in each.codes
    }
    was, now = ({_value(node) for node in walk(code) if isinstance(node, rs.Lit)} for code in (before, after))
    new_texts = {each for each in now - was if isinstance(each, str) and each.strip('"{}:?')}
    new_numbers = {each for each in now - was if isinstance(each, float)}
    lost = (written | {each for each in was if isinstance(each, str) and each.strip('"{}') and not written}) - now
    return any(new_numbers if isinstance(each, float) else new_texts for each in lost)


def _value(code: rs.Node) -> str | float:
    text = show(bare(code))
    return float(text) if re.fullmatch(r"\d+(\.\d*)?", text) else text.replace("'", '"')


def _of_other_members(term: Term) -> set[str]:
    """What the catalogue calls for the other members of the same type, and not for this one."""
    owner = term.seen.owner if term.seen else ""
    members = _catalogued(owner.replace("Enumerable", "IEnumerable") if owner == "Enumerable" else owner)
    others = {head for name, heads in members.items() if name != term.name for head in heads}
    return others - members.get(term.name, set()) - {"len", "is_empty", "format", "get", "iter", "chars"}


@cache
def _catalogued(owner: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for entry in library_index().catalogue.entries:
        if entry.owner.name == owner:
            names = found.setdefault(entry.name, {snake(entry.name)})
            try:
                heads = heads_in(parse_template(entry.rust))
            except AutoClaudeError:
                continue
            names.update(heads if len(heads) == 1 else ())
    return found


def _is_data(term: Term | None) -> bool:
    """As opposed to a logger, a culture or a token, which a port may well do without."""
    if term is None or term.seen is None:
        return term is not None and bool(term.observations)
    type_ = term.type
    return type_.kind in (*_DATA, "delegate") or type_.is_enum or (type_.kind == "library" and bool(type_.arguments))


def _allowed_self(term: Term) -> set[str]:
    """What an unknown base class provides is called on `self`."""
    function = term.node.children[0] if term.node.type == "invocation_expression" else term.node
    is_inherited = function.type in ("identifier", "generic_name") or term.text.startswith("base.")
    return {"self"} if is_inherited and term.is_open else set()


def _outside_closures(code: rs.Node) -> list[rs.Node]:
    enclosed = (node for node in walk(code) if isinstance(node, rs.Closure | rs.For | rs.While))
    inside = {
        id(each)
        for node in enclosed
        for each in walk(node)
        if isinstance(node, rs.Closure) or getattr(each, "keyword", "") != "return"
    }
    return [node for node in walk(code) if id(node) not in inside]
