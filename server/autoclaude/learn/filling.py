"""How a template must use a hole, and which type the hole requires, to suit values that are held in other ways."""

from autoclaude.csharp.types import UNKNOWN
from autoclaude.learn import coercions
from autoclaude.learn.coercions import peeled
from autoclaude.learn.terms import Term
from autoclaude.patterns.conversions import UNTYPED, spelled
from autoclaude.rust import tree as rs
from autoclaude.translate.rust_types import PRIMITIVES


def filling(part: Term, hole: rs.Hole, layers: list[rs.Expr], use: str) -> tuple[rs.Expr, bool]:
    """The hole as the template must have it to suit any value, and whether it is used as an `Option`."""
    seen = part.seen
    labels = [coercions.label_of(each) for each in layers]
    own = [coercions.label_of(each) for code in part.codes[:1] for each in peeled(code)[1]]
    is_opened = labels.count("?") > own.count("?")
    stays_optional = bool(seen and seen.is_optional and not is_opened)
    is_text = part.type.kind == "string" or part.text.startswith('"')
    natural = f"as {PRIMITIVES.get(part.type.name)}"
    code: rs.Expr = hole
    for layer, label in zip(layers, labels, strict=True):
        if label in own and label not in ("&", "&mut", "to_string"):
            own.remove(label)
        elif stays_optional or (seen is None and label != "clone"):
            code = coercions.around(layer, code)
        elif label in ("&", "&mut", "as_str", "as_slice") and use != "receiver":
            code = rs.Unary("&mut" if label == "&mut" else "&", code)
        elif label in ("to_string", "to_owned", "clone", "into") and is_text and use == "value":
            code = rs.MethodCall(code, "to_string")
        elif label in ("to_string", "to_vec", "into") or (label.startswith("as ") and label != natural):
            code = coercions.around(layer, code)
    if code is not hole or seen is None:
        return code, stays_optional
    if seen.is_iterator and use == "receiver":
        return rs.MethodCall(hole, "into_iter"), False
    if seen.number == "usize" and natural not in labels and use != "text":
        return rs.Cast(hole, "usize"), False
    is_lent = seen.is_reference and not {"*", *coercions.COPIES} & set(labels)
    if stays_optional and is_lent and use == "value":
        return rs.MethodCall(hole, "as_deref" if is_text else "as_ref"), True
    is_lent = is_lent or not {*coercions.BORROWS, *coercions.MUTABLE_BORROWS}.isdisjoint(labels)
    if is_lent and use == "value" and not seen.number and not part.is_function:
        return rs.Unary("&mut" if "mut" in "".join(labels) else "&", hole), False
    return hole, stays_optional


def hole_type(part: Term, *, is_receiver: bool) -> str:
    if part.is_function or not part.seen:
        return "int" if part.node.type == "integer_literal" and part.text.isdigit() and part.observations else ""
    if part.type == UNKNOWN:
        return UNTYPED if is_receiver else ""
    return spelled(part.type.unwrapped)
