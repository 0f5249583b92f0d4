"""What is known of the program's text: which strings are only ever literals, and whether surrogates can occur."""

from collections.abc import Iterator

from autoclaude.catalogue.model import TypeName
from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.flow import Flow
from autoclaude.csharp.facts.outline import Outline
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, Method

# They hand on the strings that flow into them.
_CARRIERS = (
    b.Local,
    b.Element,
    b.TupleItem,
    b.TupleOf,
    b.Collection,
    b.Conditional,
    b.SwitchValue,
    b.Slice,
    b.NewArray,
)
_DECODERS = ("Encoding", "UTF8Encoding", "Convert", "BitConverter", "TextReader", "StreamReader", "BinaryReader")


def mark_literal_strings(flow: Flow, choices: Choices) -> None:
    """A place that only literals reach is a `&'static str`. Other members' Rust sees only `String`s."""
    shapes = [*flow.shapes.values(), *flow.places.slots.values()]
    strings = [part for shape in shapes for part in shape.parts() if part.type.kind == "string"]
    made = [part for shape in _made_at_run_time(flow, choices) for part in shape.parts() if part.type.kind == "string"]
    owned = flow.nulls.downstream([*made, *(part for part in strings if part.optional)])
    for part in strings:
        part.null.root.literal = part.null.root not in owned


def _made_at_run_time(flow: Flow, choices: Choices) -> Iterator[Shape]:
    for slot, shape in flow.places.slots.items():
        if isinstance(slot, Field):
            visible = not slot.static or slot.access != "private"
            if visible and slot.constant is None:
                yield shape
        elif isinstance(slot, Method):
            if _must_return_string(slot, flow, choices):
                yield shape
        elif slot.kind == "parameter" and flow.outline.owners[slot].kind != "lambda":
            yield shape
    for instances in flow.places.instances.values():
        yield from (shape for shape, _ in instances)
    for node, shape in flow.shapes.items():
        if isinstance(node, b.LibraryCall):
            yield from _named_by_entry(flow, node)
        elif isinstance(node, b.Lambda):
            if not isinstance(flow.outline.parents[node], b.LibraryCall):
                yield shape
        elif isinstance(node, b.Expr) and not _carries(node):
            yield shape
        elif isinstance(node, b.OfType) and shape.type != node.variable.type:
            yield flow.places.of(node.variable)
        elif isinstance(node, b.ListPattern) and shape.type.kind == "string":
            yield shape


def _must_return_string(method: Method, flow: Flow, choices: Choices) -> bool:
    is_private = method.access == "private" and len(flow.hierarchy.peers(method)) == 1
    is_hidden = is_private or method.kind in ("lambda", "local")
    pin = choices.pinned(method)
    is_fixed = (pin and not pin.get("literal")) or choices.result_type(method) or method in choices.fixed.fallible
    return bool(not is_hidden or method.role or is_fixed)


def _carries(node: b.Expr) -> bool:
    if isinstance(node, b.Convert):
        return node.kind in ("enumerate", "stand_in", "view") and node.operand.type.symbol is None
    if isinstance(node, b.Slice) and node.type.kind == "string":
        return False
    return isinstance(
        node, (*_CARRIERS, b.Literal, b.FieldRef, b.Call, b.Throw, b.Spread, b.Sequence, b.Assign, b.ByRef)
    )


def _named_by_entry(flow: Flow, node: b.LibraryCall) -> Iterator[Shape]:
    """Where a signature says `string`, the template means a `String`."""
    entry = node.entry
    yield from _spelled_out(entry.result, flow.shapes[node], node)
    for name, spelled in [("this", entry.owner), *((p.name, p.type) for p in entry.parameters)]:
        hole = node.holes.get(name)
        joined = entry.name == "Join" and entry.owner.name == "string"
        if hole is not None and not joined and (name != "this" or spelled.arguments):
            yield from _spelled_out(spelled, flow.expected[hole], node)
    fills_argument = any(isinstance(hole, b.ByRef) for hole in node.holes.values())
    if entry.result.name == "?" or "unwrap_or" in entry.rust or fills_argument:
        yield from flow.sites[node].values()
    for name, traits in entry.bounds.items():
        if "Default" in traits and name in flow.sites[node]:
            yield flow.sites[node][name]


def _spelled_out(name: TypeName, shape: Shape, node: b.LibraryCall) -> Iterator[Shape]:
    if name.name == "?":
        yield shape
        yield from _spelled_out(name.arguments[0], shape, node)
    elif name.name not in node.types or name.name == "Self":
        paired = len(name.arguments) == len(shape.arguments) and bool(name.arguments)
        for inner, part in zip(name.arguments, shape.arguments, strict=True) if paired else ():
            yield from _spelled_out(inner, part, node)
        if not paired and name.name not in ("Comparison", "IEqualityComparer"):
            yield shape


def is_whole_program(outline: Outline) -> bool:
    """No text reaches it from callers or from its command line."""
    mains = [method for method in outline.tops if method.role == "main"]
    return bool(mains) and not any(outline.uses[parameter] for main in mains for parameter in main.parameters)


def may_make_surrogate(node: b.Node) -> bool:
    match node:
        case b.Literal(str() as text):
            return _is_wide(text)
        case b.Literal(int() as code) if node.type.name == "char":
            return 0xD800 <= code <= 0xDFFF
        case b.Format(parts):
            return any(isinstance(part, str) and _is_wide(part) for part in parts)
        case b.Convert(_, "numeric") if node.type.name == "char":
            return fold(node) is None
        case b.LibraryCall(holes, entry):
            fills_argument = entry.effect and any(isinstance(hole, b.ByRef) for hole in holes.values())
            textual = fills_argument or any(word in str(node.type) for word in ("string", "char"))
            decodes = (entry.owner.name in _DECODERS and entry.name != "ToString") or entry.name == "ConvertFromUtf32"
            return textual and (entry.effect or decodes)
    return isinstance(node, b.Taught | b.Unknown)


def _is_wide(text: str) -> bool:
    return any(ord(character) >= 0xD800 and not 0xE000 <= ord(character) <= 0xFFFF for character in text)
