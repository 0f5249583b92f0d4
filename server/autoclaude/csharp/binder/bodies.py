"""Binds the code of each member: bodies, constructors, initialisers, constants and attributes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from autoclaude.csharp.binder import (
    collection_bases,
    conversions,
    creation,
    expressions,
    flow,
    overloads,
    remarks,
    signatures,
    throwing,
)
from autoclaude.csharp.binder.building import assign, at, gap, integer, read, sequence, string
from autoclaude.csharp.binder.context import Binding, Context
from autoclaude.csharp.binder.cst import FUNCTIONS, child_of, children_of, operands_of, own_nodes, part
from autoclaude.csharp.binder.faults import contained, or_gap, report
from autoclaude.csharp.binder.meanings import Argument
from autoclaude.csharp.binder.registry import Registry, Source
from autoclaude.csharp.binder.shapes import array_of, base_of, task_of, underlying
from autoclaude.csharp.bound import (
    Assign,
    Binary,
    Block,
    Call,
    Convert,
    Current,
    Evaluate,
    Expr,
    FieldRef,
    Literal,
    Local,
    LocalFunction,
    Loop,
    NewException,
    Return,
    Sequence,
    Statement,
    This,
    Try,
    Unknown,
    children,
    walk,
    without_places,
)
from autoclaude.csharp.bound import Node as BoundNode
from autoclaude.csharp.constants import fold
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeSymbol, Variable
from autoclaude.csharp.types import INT, STRING, VOID, Type

# These speak to the compiler or a tool, so their arguments are kept as text.
_HINTS = frozenset({"AttributeUsage", "DebuggerBrowsable", "EditorBrowsable", "MethodImpl", "StructLayout"})


def bind_type(registry: Registry, symbol: TypeSymbol) -> None:
    _bind_code(registry, symbol)
    for declaration in (symbol, *symbol.fields, *symbol.methods):
        with contained():
            _bind_attributes(registry, symbol, declaration)


def bind_type_again(registry: Registry, symbol: TypeSymbol) -> None:
    for stored in symbol.fields:
        stored.initializer = stored.initializer if stored.constant else None
    for method in symbol.methods:
        if method.body and not method.synthesized and (source := registry.declared_at.get(method)):
            remarks.release(source.scope, *_comment_spans(method, source))
    _bind_code(registry, symbol)


def _bind_code(registry: Registry, symbol: TypeSymbol) -> None:
    for stored in list(symbol.fields):
        evaluate_constant(registry, stored)
        if stored.static and stored.initializer is None and stored in registry.initializers:
            stored.initializer = _finished(
                _initial_value(registry, stored, Context(registry.initializers[stored].scope, symbol))
            )
    # The primary constructor comes last: it stores the parameters that the others turn out to capture.
    primary = registry.details[symbol].primary
    for method in sorted(symbol.methods, key=lambda each: each is primary):
        bind_method(registry, method, registry.declared_at.get(method))


def _initial_value(registry: Registry, stored: Field, cx: Context) -> Expr:
    node, type_ = registry.initializers[stored].node, underlying(stored.type) if stored.kind == "case" else stored.type
    if stored.member and stored.member.broken and (node.has_error or (node.parent and node.parent.has_error)):
        return at(node, gap("syntax error", type=type_))
    if stored.kind == "case":
        cx = replace(cx, names=cx.names.new_child(_siblings(registry, stored.owner)))
        return or_gap(lambda: conversions.convert(cx, expressions.operand(cx, node), type_, explicit=True), node, type_)
    return or_gap(lambda: expressions.typed(cx, node, type_), node, type_)


def _siblings(registry: Registry, enum: TypeSymbol) -> dict[str, Binding]:
    """Inside an enum, its cases are numbers."""

    def number(case: Field) -> Expr:
        evaluate_constant(registry, case)
        return Convert(FieldRef(None, case, type=case.type), "numeric", type=underlying(case.type))

    return {case.name: partial(number, case) for case in enum.fields}


def evaluate_constant(registry: Registry, stored: Field) -> None:
    """On first need, since constants may refer to later ones."""
    if not stored.static or not stored.readonly or stored in registry.evaluated:
        return
    registry.evaluated.add(stored)
    source = registry.declared_at[stored]
    if stored.kind != "case" and "const" not in source.scope.modifiers(source.node):
        return
    if stored in registry.initializers:
        stored.initializer = _finished(_initial_value(registry, stored, Context(source.scope, stored.owner)))
        stored.constant = flow.constant_of(stored.initializer)
    elif stored.kind == "case":
        earlier = stored.owner.fields[: stored.owner.fields.index(stored)]
        for case in earlier if earlier and earlier[-1] not in registry.evaluated else ():
            evaluate_constant(registry, case)
        previous = (earlier[-1].constant and fold(earlier[-1].constant)) if earlier else -1
        if isinstance(previous, int):
            stored.constant = Literal(previous + 1, type=underlying(stored.type), start=stored.start, end=stored.end)


def _finished(value: Expr) -> Expr:
    _spread_places(value)
    return value


def _spread_places(root: BoundNode) -> None:
    """What the binder made up takes the place of the node around it."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        waiting += [at(node, child) for child in children(node)]


def bind_method(registry: Registry, method: Method, source: Source | None) -> None:
    if method.synthesized and method in registry.backing:
        method.body = _automatic(method, registry.backing[method])
    elif source:
        try:
            method.body = _body(registry, method, source)
        except Exception as error:
            report(error)
            method.body = _whole_gap(method, "internal error")
    if method.body is None:
        return
    if source and not method.synthesized:
        blocks = [
            each for each in walk(method.body) if isinstance(each, Block) and each.end and not _is_bare_lambda(each)
        ]
        remarks.weave(source.scope, method.body, blocks, *_comment_spans(method, source))
    method.body.start, method.body.end = method.body.start or method.start, method.body.end or method.end
    _spread_places(method.body)
    if method.chain:
        _spread_places(at(method.body, method.chain))


def _is_bare_lambda(block: Block) -> bool:
    """A comment in it would stop it from being an expression."""
    return len(block.statements) == 1 and (block.start, block.end) == (
        block.statements[0].start,
        block.statements[0].end,
    )


def _comment_spans(method: Method, source: Source) -> tuple[int, int]:
    if source.node.parent is not None:
        return method.start, method.end
    previous = method.member.node.prev_sibling if method.member else None
    return previous.end_byte if previous else 0, remarks.line_end(source.scope.parsed, method.end)


def _whole_gap(method: Method, construct: str) -> Block:
    return Block([Evaluate(gap(construct, type=VOID))], start=method.start, end=method.end)


def _automatic(method: Method, stored: Field) -> Block:
    place = FieldRef(None if stored.static else This(type=method.owner.type), stored, type=stored.type)
    if method.kind == "getter":
        return Block([Return(place)])
    value = read(method.parameters[-1])
    if method.kind == "setter":
        return Block([assign(place, value)])
    changed = Binary(Current(type=stored.type), "+" if method.name.startswith("Add") else "-", value, type=stored.type)
    return Block([Evaluate(Assign(place, changed, compound=True, type=stored.type))])


def _obstacle(method: Method, source: Source) -> str | None:
    """Why a body cannot be bound at all."""
    if method.member and method.member.broken and not method.synthesized:
        return "syntax error"
    if source.node.type == "destructor_declaration":
        return "finalizer"
    if method.is_async and method.result.symbol is not None:
        method.is_async = False
        return "async method with a task type of the workspace's own"
    return None


def _body(registry: Registry, method: Method, source: Source) -> Block | None:
    cx = Context(source.scope, method.owner)
    written = signatures.body_of(source.node)
    if obstacle := _obstacle(method, source):
        return _whole_gap(method, obstacle)
    if source.node.parent is None:
        return _top_level(cx, method)
    if method.kind == "constructor":
        return _constructor(cx.enter(method, VOID), method, source.node)
    if written is None:
        return Block([]) if "partial" in source.scope.modifiers(source.node) and method.result == VOID else None
    if stored := registry.backing.get(method):
        cx.names["field"] = lambda: FieldRef(None if stored.static else cx.this(), stored, type=stored.type)
    return flow.function_body(flow.enter_function(cx, method, source.scope, written), written)


def _top_level(cx: Context, main: Method) -> Block:
    nodes = [each.children[0] for each in main.member.nodes] if main.member else []
    own = [each for node in nodes if node.type not in FUNCTIONS for each in own_nodes(node)]
    returned = INT if any(each.type == "return_statement" and operands_of(each) for each in own) else VOID
    main.is_async = any(child_of(each, "await") for each in own if not each.type.endswith("literal"))
    main.result = task_of(returned) if main.is_async else returned
    main.parameters = [Variable(name="args", type=array_of(STRING), kind="parameter")]
    body = Block(flow.statements(cx.enter(main, returned).nested(), nodes), start=main.start, end=main.end)
    if not any(isinstance(each, Local) and each.variable is main.parameters[0] for each in walk(body)):
        main.parameters = []
    if returned == INT and not isinstance(
        next((each for each in reversed(body.statements) if not isinstance(each, LocalFunction)), None),
        Return | Try | Loop,
    ):
        body.statements.append(Return(integer(0)))
    return body


def _constructor(cx: Context, method: Method, node: Node) -> Block:
    registry, details = cx.registry, cx.registry.details[method.owner]
    written, clause = signatures.body_of(node), child_of(node, "constructor_initializer")
    is_primary = method is details.primary
    listed = child_of(clause, "argument_list") if clause else _base_arguments(node) if is_primary else None
    chains_to_own = clause is not None and child_of(clause, "this") is not None
    arguments = overloads.arguments_in(cx, listed)
    first = _chain(cx, method, method.owner.type if chains_to_own else base_of(method.owner.type), arguments, listed)
    # A struct's implied constructor only zeroes it, as any of its constructors does with what it leaves unset.
    chain = method.chain
    if isinstance(chain, Call) and method.owner.kind == "struct" and chain.method.synthesized and not chain.arguments:
        method.chain = None
    if not chains_to_own and not (method.owner.kind == "struct" and method.synthesized and not is_primary):
        initialized = [
            at(
                registry.initializers[stored].node,
                assign(FieldRef(cx.this(), stored, type=stored.type), _instance_value(cx, stored, is_primary)),
            )
            for stored in list(method.owner.fields)
            if not stored.static and stored in registry.initializers
        ]
        kept = [
            assign(FieldRef(cx.this(), stored, type=stored.type), read(each))
            for each, stored in details.positional
            if is_primary
        ]
        first += kept + initialized
    body = flow.function_body(cx, written) if written else Block([])
    for each in first if written else ():
        # They are written elsewhere in the file, and must not draw this body's comments.
        each.start = each.end = body.start
    body.statements[:0] = first
    return body


def _instance_value(cx: Context, stored: Field, is_primary: bool) -> Expr:
    there = Context(cx.registry.initializers[stored].scope, cx.owner, cx.method)
    value = _initial_value(cx.registry, stored, replace(there, names=cx.names.new_child()) if is_primary else there)
    return value if stored.path == cx.scope.path else without_places(value)


def _base_arguments(declaration: Node) -> Node | None:
    bases = child_of(declaration, "base_list")
    return bases and child_of(child_of(bases, "primary_constructor_base_type") or bases, "argument_list")


def _chain(
    cx: Context, method: Method, target: Type | None, arguments: list[Argument], listed: Node | None
) -> list[Statement]:
    """Sets the constructor's chain, or gives the gap that stands for it."""
    if target is None and (items := collection_bases.items_of(cx.registry, cx.this())):
        return [assign(items, creation.construct(cx, items.type, arguments))]
    if target is None or (target.kind == "unknown" and not arguments):
        return []
    made: Expr | None = None
    if target.kind == "exception":
        made = throwing.create(cx, target, arguments, method.owner)
    elif match := creation.constructor_match(cx, target, arguments):
        made = overloads.call(cx, match, cx.this())
    if isinstance(made, Sequence) and isinstance(made.result, Call) and made.result.arguments:
        made.result.arguments[0] = sequence(made.statements, made.result.arguments[0])
        made = made.result
    if isinstance(made, Call | NewException):
        method.chain = at(listed, made) if listed else made
        return []
    made = made or Unknown(f"new {target.name}", "new", target.name, None, overloads.loose(arguments), type=VOID)
    return [Evaluate(at(listed.parent or listed, made) if listed else made)]


def _bind_attributes(registry: Registry, owner: TypeSymbol, declaration: Declaration) -> None:
    source = registry.declared_at.get(declaration)
    if source is None or (isinstance(declaration, Method) and declaration.synthesized):
        return
    places = registry.details[owner].parts if declaration is owner else [(source.node, source.scope)]
    for node, scope in places:
        cx = Context(scope, owner)
        outer = node.parent.parent if node.type == "accessor_declaration" and node.parent else None
        holders = [outer, node] if outer else [node]
        for word, positional, named in (found for holder in holders for found in _attributes_of(cx, holder)):
            declaration.attributes.append((word, positional))
            declaration.attribute_options.append(named)
        if isinstance(declaration, Method) and declaration.attributes:
            written = children_of(node.child_by_field_name("parameters"), "parameter")
            for parameter, holder in zip(declaration.parameters, written, strict=False):
                parameter.attributes = [(word, positional) for word, positional, _ in _attributes_of(cx, holder)]


def _attributes_of(cx: Context, holder: Node) -> Iterator[tuple[str, list[Expr], dict[str, Expr]]]:
    for listed in children_of(holder, "attribute_list"):
        for attribute in children_of(listed, "attribute"):
            word = re.sub(r"<.*", "", cx.text(part(attribute, "name"))).rpartition(".")[2].removesuffix("Attribute")
            positional, named = [], {}
            for argument in children_of(child_of(attribute, "attribute_argument_list"), "attribute_argument"):
                written, name = argument.children[-1], argument.child_by_field_name("name")
                value = at(written, string(cx.text(written))) if word in _HINTS else expressions.value(cx, written)
                _spread_places(value)
                if name:
                    named[cx.name(name)] = value
                else:
                    positional.append(value)
            yield word, positional, named
