"""Statements and blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from tree_sitter import Node

from autoclaude.csharp.binder import (
    calls,
    conversions,
    deconstruction,
    expressions,
    fluent,
    labels,
    lookup,
    references,
    relations,
    signatures,
    switches,
    throwing,
    typenames,
)
from autoclaude.csharp.binder.building import as_statements, at, gap, is_null, read, spill, temporary
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import after, child_of, children_of, operands_of, own_statements, part
from autoclaude.csharp.binder.faults import contained, internal_error, report
from autoclaude.csharp.binder.registry import Scope, Source
from autoclaude.csharp.binder.shapes import UNTYPED, awaited, same, underlying
from autoclaude.csharp.bound import (
    Anything,
    Await,
    Block,
    Break,
    Catch,
    Continue,
    Declare,
    Destructure,
    Evaluate,
    Expr,
    ForEach,
    If,
    Intrinsic,
    Literal,
    Local,
    LocalFunction,
    Lock,
    Loop,
    Pattern,
    Return,
    Statement,
    Try,
    Yield,
    walk,
)
from autoclaude.csharp.constants import fold
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import BOOL, EXCEPTION, OBJECT, UNKNOWN, VOID, sequence_of

_Binder = Callable[[Context, Node], list[Statement]]


def function_body(cx: Context, node: Node) -> Block:
    """A block, an arrow clause or a lambda's expression."""
    if node.type == "block":
        return block(cx, node)
    written = node.children[-1] if node.type == "arrow_expression_clause" else node
    if cx.result == VOID or written.type == "throw_expression":
        return at(node, Block(expressions.effect(cx, written)))
    return at(node, Block([at(written, returning(cx, expressions.operand(cx, written)))]))


def enter_function(cx: Context, method: Method, scope: Scope, body: Node) -> Context:
    method.is_iterator = any(own_statements(body, "yield_statement"))
    result = method.result
    if method.is_iterator:
        result = result.arguments[0] if result.arguments else OBJECT
    elif method.is_async and result != VOID:
        result = awaited(result) or UNKNOWN
    return cx.enter(method, result, scope)


def returning(cx: Context, value: Expr) -> Return:
    if cx.result != UNTYPED:
        return Return(conversions.convert(cx, value, cx.result))
    cx.returns.append(Return(value))
    return cx.returns[-1]


def block(cx: Context, node: Node) -> Block:
    """Also for the single statement under an `if` or a loop."""
    return at(node, Block(statements(cx.nested(), node.named_children if node.type == "block" else [node])))


def statements(cx: Context, nodes: list[Node]) -> list[Statement]:
    for node in nodes:
        if node.type == "local_function_statement":
            with contained():
                _declare_function(cx, node)
    return _in_order(cx, nodes)


def _in_order(cx: Context, nodes: list[Node]) -> list[Statement]:
    made: list[Statement] = []
    found: labels.Labels = []
    for index, node in enumerate(nodes):
        bound = statement(cx, node)
        if node.type == "local_declaration_statement" and child_of(node, "using"):
            rest = _in_order(cx, nodes[index + 1 :])
            functions = [each for each in rest if isinstance(each, LocalFunction) and not _captures_after(each, node)]
            guarded = Block(
                [each for each in rest if each not in functions], start=node.end_byte, end=nodes[-1].end_byte
            )
            made += [*(at(node, each) for each in _disposing(cx, node, bound, guarded)), *functions]
            break
        made += bound
        found += [(cx.name(node.children[0]), node.start_byte)] if node.type == "labeled_statement" else []
    return labels.structured(made, found)


def _captures_after(function: LocalFunction, node: Node) -> bool:
    """One that does not can be called from before a `using`, so it stays outside the `Try`."""
    outside = range(node.start_byte, function.start)
    return any(isinstance(each, Local) and each.variable.start in outside for each in walk(function))


def statement(cx: Context, node: Node) -> list[Statement]:
    binder = _binders().get(node.type)
    try:
        made = (
            binder(cx, node)
            if binder
            else [Evaluate(gap(node.type.removesuffix("_statement").replace("_", " "), type=VOID))]
        )
    except Exception as error:
        report(error)
        made = [Evaluate(internal_error(node, VOID))]
    if len(made) == 1:
        made[0].start, made[0].end = node.byte_range
    return [at(node, each) for each in made]


def _declare_function(cx: Context, node: Node) -> None:
    outer = cx.method
    method = Method(
        name=cx.name(part(node, "name")),
        owner=cx.owner,
        kind="local",
        parent=outer,
        path=cx.scope.path,
        member=outer.member if outer else None,
        start=node.start_byte,
        end=node.end_byte,
        static="static" in cx.scope.modifiers(node) or outer is None or outer.static,
    )
    cx.registry.declared_at[method] = Source(node, signatures.read_signature(method, cx.scope, node))
    cx.names[method.name] = method


def _local_function(cx: Context, node: Node) -> list[Statement]:
    method, body = cx.names[cx.name(part(node, "name"))], signatures.body_of(node)
    if not isinstance(method, Method) or body is None:
        return [Evaluate(gap("local function", type=VOID))]
    method.body = function_body(enter_function(cx, method, cx.registry.declared_at[method].scope, body), body)
    return [LocalFunction(method)]


def _local_declaration(cx: Context, node: Node) -> list[Statement]:
    made = _variables(cx, children_of(node, "variable_declaration")[0])
    for each in made if "const" in cx.scope.modifiers(node) else ():
        if isinstance(each, Declare) and each.value:
            each.variable.constant = constant_of(each.value)
    return made


def constant_of(value: Expr) -> Literal | None:
    folded = fold(value)
    if folded is None and not is_null(value):
        return None
    return at(value, Literal(folded, value.spelling if isinstance(value, Literal) else "", type=underlying(value.type)))


def _variables(cx: Context, node: Node) -> list[Statement]:
    written = part(node, "type")
    stated = None if typenames.is_implicit(cx.scope, written) else cx.type(written)
    made: list[Statement] = []
    for declarator in children_of(node, "variable_declarator"):
        name, given = declarator.children[0], after(declarator, "=")
        if name.type == "tuple_pattern" and given:
            made += deconstruction.declaration(cx, name, given)
            continue
        if given and (fixing := references.declare(cx, name, given)) is not None:
            made += fixing
            continue
        # In scope in its own initialiser, for a lambda that calls itself.
        variable = cx.declare(name, stated or UNKNOWN)
        value = given and (expressions.typed(cx, given, stated) if stated else expressions.value(cx, given))
        if value and not stated:
            variable.type = value.type
        made.append(Declare(variable, value))
    return made


def _disposing(cx: Context, node: Node, declared: list[Statement], body: Block) -> list[Statement]:
    inside: list[Statement] = body.statements
    for index, each in reversed(list(enumerate(declared))):
        if isinstance(each, Declare):
            resource = read(each.variable)
            if child_of(node, "await"):
                cleanup = as_statements(Await(calls.call_member(cx, resource, "DisposeAsync", []), type=VOID))
            else:
                cleanup = [Evaluate(Intrinsic("dispose", [resource], type=VOID))]
            guarded = body if index == len(declared) - 1 else Block(inside)
            inside = [Try(guarded, [], Block(cleanup), start=body.start, end=body.end)]
        inside = [each, *inside]
    return inside


def _using(cx: Context, node: Node) -> list[Statement]:
    cx, resource = cx.nested(), operands_of(node)[0]
    if fluent.is_scope(cx, resource):
        return [block(cx, part(node, "body"))]
    if resource.type == "variable_declaration":
        declared = _variables(cx, resource)
    else:
        value = expressions.value(cx, resource)
        declared = [Declare(temporary("resource", value.type), value)]
    declared = [at(resource, each) for each in declared]
    return [Block(_disposing(cx, node, declared, block(cx, part(node, "body"))))]


def _if(cx: Context, node: Node) -> list[Statement]:
    condition = expressions.typed(cx, part(node, "condition"), BOOL)
    otherwise = node.child_by_field_name("alternative")
    return [If(condition, block(cx, part(node, "consequence")), otherwise and block(cx, otherwise))]


def _loop(cx: Context, node: Node) -> list[Statement]:
    cx = replace(cx.nested(), jump=None)
    setup = [
        at(each, made)
        for each in node.children_by_field_name("initializer")
        if each.is_named
        for made in (_variables(cx, each) if each.type == "variable_declaration" else expressions.effect(cx, each))
    ]
    written = node.child_by_field_name("condition")
    condition = expressions.typed(cx, written, BOOL) if written and cx.text(written) != "true" else None
    body = block(cx, part(node, "body"))
    steps = [
        made for each in node.children_by_field_name("update") if each.is_named for made in expressions.effect(cx, each)
    ]
    return [Loop(setup, condition, body, steps, tests_last=node.type == "do_statement" and condition is not None)]


def _foreach(cx: Context, node: Node) -> list[Statement]:
    cx = replace(cx.nested(), jump=None)
    source, left, written = (
        expressions.value(cx, part(node, "right")),
        part(node, "left"),
        node.child_by_field_name("type"),
    )
    if references.changes_items(node):
        return references.foreach(cx, node, source)
    stated = None if written is None or typenames.is_implicit(cx.scope, written) else cx.type(written)
    element = relations.element_of(cx, source.type) or stated or UNKNOWN
    is_stream = source.type.name == "IAsyncEnumerable" and source.type.kind == "library"
    if is_stream:
        element = source.type.arguments[0]
    elif child_of(node, "await"):
        source = at(source, gap("await foreach", source, type=sequence_of(element)))
    first: list[Statement] = []
    if left.type not in ("identifier", "discard"):
        pattern = deconstruction.loop_pattern(cx, left, element, first)
    elif stated is None or same(stated, element):
        pattern = Anything(cx.declare(left, stated or element))
    else:
        item = temporary("item", element)
        pattern = Anything(item)
        first.append(Declare(cx.declare(left, stated), conversions.convert(cx, read(item), stated, explicit=True)))
    body = block(cx, part(node, "body"))
    body.statements[:0] = [at(left, each) for each in first]
    if is_stream:
        return _await_each(cx, source, at(left, pattern), body)
    return [ForEach(conversions.convert(cx, source, sequence_of(element)), at(left, pattern), body)]


def _await_each(cx: Context, source: Expr, pattern: Pattern, body: Block) -> list[Statement]:
    before: list[Statement] = []
    items = spill(at(source, calls.call_member(cx, source, "GetAsyncEnumerator", [])), before, "items")
    current = at(source, lookup.read_member(cx, items(), "Current"))
    variable = pattern.variable if isinstance(pattern, Anything) else None
    body.statements.insert(0, at(pattern, Declare(variable, current) if variable else Destructure(current, pattern)))
    loop = Loop([], Await(calls.call_member(cx, items(), "MoveNextAsync", []), type=BOOL), body, [])
    cleanup = as_statements(Await(calls.call_member(cx, items(), "DisposeAsync", []), type=VOID))
    return [*before, Try(Block([loop]), [], Block(cleanup))]


def _return(cx: Context, node: Node) -> list[Statement]:
    written = operands_of(node)
    return [returning(cx, expressions.operand(cx, written[0])) if written else Return()]


def _yield(cx: Context, node: Node) -> list[Statement]:
    written = operands_of(node)
    return [Yield(expressions.typed(cx, written[0], cx.result)) if written else Return()]


def _try(cx: Context, node: Node) -> list[Statement]:
    body, cleanup = block(cx, part(node, "body")), child_of(node, "finally_clause")
    catches = [at(each, _catch(cx.nested(), each)) for each in children_of(node, "catch_clause")]
    return [Try(body, catches, cleanup and block(cx, cleanup.children[-1]))]


def _catch(cx: Context, node: Node) -> Catch:
    declaration, clause = child_of(node, "catch_declaration"), child_of(node, "catch_filter_clause")
    caught = cx.type(part(declaration, "type")) if declaration else EXCEPTION
    name = declaration and declaration.child_by_field_name("name")
    variable = cx.declare(name, caught) if name else temporary("error", caught)
    return Catch(
        variable, clause and expressions.typed(cx, operands_of(clause)[0], BOOL), block(cx, part(node, "body"))
    )


def _lock(cx: Context, node: Node) -> list[Statement]:
    gate, body = operands_of(node)
    return [Lock(expressions.value(cx, gate), block(cx, body))]


def _checked(cx: Context, node: Node) -> list[Statement]:
    inner = block(replace(cx, checked=node.children[0].type == "checked"), node.children[-1])
    declares = any(isinstance(each, Declare | Destructure) for each in inner.statements)
    is_alone = node.parent is not None and node.parent.type == "block" and node.parent.named_child_count == 1
    return [inner] if declares and not is_alone else inner.statements


def _goto(cx: Context, node: Node) -> list[Statement]:
    if not child_of(node, "case", "default"):
        return [Break(cx.name(operands_of(node)[0]))]
    return cx.jump(node) if cx.jump else [Evaluate(gap("goto", type=VOID))]


@cache
def _binders() -> Mapping[str, _Binder]:
    return {
        **dict.fromkeys(("while_statement", "do_statement", "for_statement"), _loop),
        "block": lambda cx, node: [block(cx, node)],
        "break_statement": lambda *_: [Break()],
        "checked_statement": _checked,
        "continue_statement": lambda *_: [Continue()],
        "empty_statement": lambda *_: [],
        "expression_statement": lambda cx, node: expressions.effect(cx, node.children[0]),
        "foreach_statement": _foreach,
        "goto_statement": _goto,
        "if_statement": _if,
        "labeled_statement": lambda cx, node: statement(cx, node.children[-1]),
        "local_declaration_statement": _local_declaration,
        "local_function_statement": _local_function,
        "lock_statement": _lock,
        "return_statement": _return,
        "switch_statement": switches.switch,
        "throw_statement": lambda cx, node: [Evaluate(at(node, throwing.throw(cx, node)))],
        "try_statement": _try,
        "using_statement": _using,
        "yield_statement": _yield,
    }
