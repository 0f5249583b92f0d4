"""The arguments of `format!` and its kin, moved into the format string."""

import re
from collections.abc import Sequence
from dataclasses import replace

from autoclaude.rust import tree as rs
from autoclaude.rust.formats import FORMAT_POSITION, Slot, split_format
from autoclaude.rust.identifiers import KEYWORDS
from autoclaude.rust.tidy.shapes import is_inert

_WITH_LINE = {"print": "println", "eprint": "eprintln", "write": "writeln"}
_COUNTED = re.compile(r"\*|(?<![\w])\d+\$")
_BRACE = re.compile(r"\\u\{\w*\}|\\.|([{}])", re.DOTALL)
_DOUBLED_BRACE = re.compile(r"\\u\{\w*\}|\\.|([{}])\1", re.DOTALL)
_ESCAPE = re.compile(r"\\.", re.DOTALL)


def _parts(node: rs.Node) -> tuple[rs.Lit, list[str | Slot], Sequence[rs.Expr]] | None:
    """The format string, its pieces and its arguments, if each argument belongs to the next empty slot."""
    if not isinstance(node, rs.Macro) or FORMAT_POSITION.get(node.name, len(node.arguments)) >= len(node.arguments):
        return None
    literal, *arguments = node.arguments[FORMAT_POSITION[node.name] :]
    if not isinstance(literal, rs.Lit) or not literal.text.startswith('"'):
        return None
    parts = split_format(literal.text)
    slots = [part for part in parts if isinstance(part, Slot)]
    if any(slot.argument.isdigit() or _COUNTED.search(slot.spec) for slot in slots):
        return None
    if sum(not slot.argument for slot in slots) != len(arguments) or any(
        isinstance(each, rs.Assign) for each in arguments
    ):
        return None
    return literal, parts, arguments


def inline_arguments(node: rs.Macro) -> rs.Node | None:
    found = _parts(node)
    if found is None:
        return None
    literal, parts, arguments = found
    text = ""
    kept: list[rs.Expr] = []
    waiting = list(arguments)
    for part in parts:
        if isinstance(part, Slot) and not part.argument:
            argument = waiting.pop(0)
            # Text that is made first does not see what a later argument changes, nor keep it from changing it.
            piece, needed = _inlined(part, argument, may_delay=all(map(is_inert, waiting)))
            text += piece
            kept += needed
        else:
            text += str(part)
    if text == literal.text and all(map(lambda old, new: old is new, arguments, kept)):
        return None
    return replace(node, arguments=(*node.arguments[: FORMAT_POSITION[node.name]], replace(literal, text=text), *kept))


def _inlined(slot: Slot, argument: rs.Expr, may_delay: bool) -> tuple[str, Sequence[rs.Expr]]:
    """What stands for the slot in the format string, and the arguments that this still needs."""
    match argument:
        case rs.Name(name) if name.isidentifier() and name not in KEYWORDS:
            return str(Slot(name, slot.spec)), ()
        case rs.Unary("&", rs.Name() | rs.Macro() | rs.MethodCall() as inner) if not slot.spec.endswith("p"):
            return _inlined(slot, inner, may_delay)
        case _ if slot.spec:
            pass
        case rs.Lit(text) if text[0] in "\"'":
            inside = '\\"' if text == "'\"'" else text[1:-1]
            return _BRACE.sub(lambda found: found[0] * (2 if found[1] else 1), inside), ()
        case rs.MethodCall(rs.Macro() | rs.MethodCall(name="to_string") as inner, "as_str", ()):
            return _inlined(slot, inner, may_delay)
        # A slice such as `text[1..]` has no size, and cannot be an argument.
        case rs.MethodCall(inner, "to_string", ()) if not isinstance(inner, rs.Index | rs.Unary):
            if may_delay or isinstance(inner, rs.Lit):
                return _inlined(slot, inner, may_delay)
        case rs.Macro("format") if may_delay and (nested := _parts(argument)):
            return nested[0].text[1:-1], nested[2]
    return str(slot), (argument,)


def line_ending(node: rs.Macro) -> rs.Node | None:
    """`print!("…\\n")` and `println!("")`."""
    found = _parts(node)
    if found is None:
        return None
    literal, _, arguments = found
    before = node.arguments[: FORMAT_POSITION[node.name]]
    if node.name in _WITH_LINE.values() and literal.text == '""':
        return replace(node, arguments=before)
    breaks = [escape.end() for escape in _ESCAPE.finditer(literal.text) if escape[0] in ("\\n", "\\r")]
    if node.name in _WITH_LINE and breaks == [len(literal.text) - 1] and literal.text.endswith('n"'):
        return rs.Macro(_WITH_LINE[node.name], (*before, replace(literal, text=literal.text[:-3] + '"'), *arguments))
    return None


def useless_format(node: rs.Macro) -> rs.Node | None:
    match _parts(node) if node.name == "format" else None:
        case _, ['""'], _:
            return rs.Call(rs.Name("String::new"))
        case literal, [str(text)], _:
            plain = _DOUBLED_BRACE.sub(lambda found: found[1] or found[0], text)
            return rs.MethodCall(replace(literal, text=plain), "to_string")
        case _, ['"', Slot(name, ""), '"'], arguments if name not in KEYWORDS:
            return rs.MethodCall(arguments[0] if arguments else rs.Name(name), "to_string")
    return None
