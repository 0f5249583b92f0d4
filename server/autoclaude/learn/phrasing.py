"""Writes an example with its holes out as a lesson that suits other places: in other files, for other values."""

import re
from dataclasses import dataclass, field, replace

from autoclaude.csharp.types import UNKNOWN
from autoclaude.learn.coercions import label_of, operand_of, peeled
from autoclaude.learn.findings import Finding
from autoclaude.learn.holes import Abstraction, on_one_line
from autoclaude.learn.paths import Surroundings
from autoclaude.learn.reading import Item, parameters
from autoclaude.learn.terms import Term
from autoclaude.learn.wording import head_of, likeness
from autoclaude.patterns.checks import checked_pattern
from autoclaude.patterns.conversions import spelled
from autoclaude.patterns.forms import canonical
from autoclaude.patterns.templates import COUNTS, changed_holes
from autoclaude.rust import tree as rs
from autoclaude.rust.printer import print_fragment, show
from autoclaude.rust.variables import declared_in, transformed
from autoclaude.rust.walk import walk
from autoclaude.translate.rust_types import PRIMITIVES

_FOR_THE_PLACE = ("&", "&mut", "as_str", "as_slice", "as_ref", "into", "as usize", "")


@dataclass(frozen=True)
class Phrasing:
    surroundings: Surroundings
    made_mutable: set[str] = field(default_factory=set)
    """The variables that the person's Rust may change, and the draft could not."""

    def finding(self, found: Abstraction, written: rs.Expr, hint: str = "") -> Finding:
        """`written` is the Rust with its context, and `hint` the C# type that the code around it shows."""
        term = found.term
        template = _with_csharp_integer(term, written, self._with_mutable_borrows(found))
        rust = self.surroundings.qualified(text_of(template), declared_in(template))
        # Rust that was written for its effect may have another value, or none.
        csharp = found.csharp + (";" if term.is_statement and _has_no_value(found) else "")
        checked_pattern(csharp, rust)
        signature = {
            "result": _with_type_holes(_result_type(term, written, hint), found),
            "verbatim": self.surroundings.written_in_full(text_of(template)),
            "imports": self.surroundings.needed_by(template),
            "changes": sorted(self._changed_receivers(found) - changed_holes(rust)),
        }
        stated = {key: value for key, value in signature.items() if value}
        example = on_one_line(term.text), text_of(found.example)
        return Finding("pattern", csharp, rust, *example, found.fillings, stated, term.seen.lesson if term.seen else "")

    def _changed_receivers(self, found: Abstraction) -> set[str]:
        receivers = {node.receiver for node in walk(found.rust) if isinstance(node, rs.MethodCall)}
        parts = ((part.variables if part is not found.term else {"self"}, key) for part, key in found.holes.items())
        names = (found.names[key] for variables, key in parts if variables & self.made_mutable)
        return {name for name in names if rs.Hole(name) in receivers}

    def _with_mutable_borrows(self, found: Abstraction) -> rs.Expr:
        """A `&mut` parameter is passed on as it is, so only the signature shows that it is lent mutably."""
        lent = {
            rs.Unary("&", rs.Hole(found.names[key]))
            for part, key in found.holes.items()
            if part.seen and part.seen.is_reference and part.variables & self.made_mutable - {"self"}
        }
        return transformed(found.rust, lambda node: replace(node, operator="&mut") if node in lent else node)


def text_of(code: rs.Expr) -> str:
    is_statements = isinstance(code, rs.Block) and not code.prefix
    return (
        print_fragment(code.statements, code.tail).text if is_statements and isinstance(code, rs.Block) else show(code)
    )


def mutable_variables(item: Item) -> set[str]:
    lets = (node.pattern for node in walk(item.body) if isinstance(node, rs.Let))
    declared = [*((pattern, "") for pattern in lets), *parameters(item.header)]
    mutable = (name for name, rust in declared if "mut" in f"{name} {rust}".replace("&", " ").split())
    return {name.split()[-1].lstrip("_") for name in mutable}


def without_context(term: Term, code: rs.Expr) -> rs.Expr:
    """Without what fits the value to this one place."""
    is_creation = term.node.type.endswith("creation_expression")
    match code:
        case rs.Call(rs.Name("Some" | "Ok"), (inner,)):
            return without_context(term, inner)
        case rs.Call(rs.Name("Box::new" | "Rc::new"), (inner,)) if not is_creation:
            return without_context(term, inner)
    operand = operand_of(code)
    # A slice has no size without its `&`.
    if operand is not None and label_of(code) in _FOR_THE_PLACE and not isinstance(peeled(code)[0], rs.Index):
        return without_context(term, operand)
    return code


def _with_csharp_integer(term: Term, written: rs.Expr, template: rs.Expr) -> rs.Expr:
    """Where the Rust stands in for a `usize`, it is one. A lesson gives the C# type."""
    is_usize = term.is_index or bool(term.seen and term.seen.number == "usize")
    if is_usize and term.type.is_integer and not isinstance(written, rs.Cast) and head_of(template) not in COUNTS:
        return rs.Cast(template, PRIMITIVES[term.type.name])
    return template


def _has_no_value(found: Abstraction) -> bool:
    term, code = found.term, found.example
    if term.type.kind == "void":
        return False
    if isinstance(code, rs.If | rs.For | rs.While | rs.Assign) or (isinstance(code, rs.Block) and code.tail is None):
        return True
    is_another_method = term.receiver is not None and likeness(term, code) < 1
    return is_another_method or not term.is_open or term.node.type == "assignment_expression"


def _with_type_holes(result: str, found: Abstraction) -> str:
    """A result of the type that was asked for is taken to follow it."""
    for node, name in found.type_holes.items():
        written = re.escape(canonical(found.term.parsed.text(node)))
        result = re.sub(rf"(?<![\w$]){written}(?!\w)", f"${name}", result)
    return result


def _result_type(term: Term, written: rs.Expr, hint: str) -> str:
    """What the place wanted, where the C# gives the call no type of its own."""
    seen = term.seen
    if seen is None or not term.is_open or term.is_statement or term.node.type.endswith("creation_expression"):
        return ""
    type_ = seen.wanted if seen.type == UNKNOWN else seen.type
    is_vague = type_.kind == "object" or seen.is_printed or (seen.text and seen.type == UNKNOWN)
    name = hint if is_vague or type_ == UNKNOWN else spelled(type_.unwrapped)
    if not name or "_" in name.replace("<", " ").replace(">", " ").replace(",", " ").split():
        return ""
    if label_of(written) in ("as f64", "as f32"):
        # The C# may well be an integer that this place converts, and dividing that would then go wrong.
        return ""
    is_optional = term.is_tested_for_null or (seen.wants_option and head_of(written) != "Some")
    return f"{name}?" if is_optional and not name.endswith("?") else name
