"""Checks that a bound program keeps the promises of `csharp/bound.py`."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.binder.shapes import same, underlying
from autoclaude.csharp.types import BOOL, INT, NULL, STRING, UNKNOWN, VOID

PLACES = (b.Local, b.This, b.FieldRef, b.Element, b.TupleItem, b.LibraryCall, b.Discard, b.TupleOf)


def roots(program):
    """Each bound tree, with its declaration."""
    for symbol in program.types:
        for declaration in (symbol, *symbol.fields, *symbol.methods):
            trees = [getattr(declaration, name, None) for name in ("initializer", "chain", "body")]
            trees += [value for _, values in declaration.attributes for value in values]
            yield from ((declaration, tree) for tree in trees if tree)


def gaps(program):
    return [(owner, node) for owner, root in roots(program) for node in b.walk(root) if isinstance(node, b.Unknown)]


def violations(program):
    """Triples of a declaration, a node and what is wrong with it."""
    seen = set()
    for declaration, root in roots(program):
        for node in b.walk(root):
            if node in seen:
                yield declaration, node, "is shared"
            seen.add(node)
            yield from ((declaration, node, fault) for fault in _faults(node))
            if isinstance(node, b.Lambda | b.LocalFunction):
                yield from ((declaration, *fault) for fault in _results(node.method))
        if root is getattr(declaration, "body", None):
            yield from ((declaration, *fault) for fault in _results(declaration))
            yield from ((declaration, node, "is not declared") for node in _undeclared(declaration))


def _has(expr, wanted):
    if isinstance(expr, b.Throw) or wanted == UNKNOWN:
        return True
    return same(expr.type, wanted)


def _is_provisional(type_):
    return type_.name == "untyped" or type_.name.endswith("'") or any(map(_is_provisional, type_.arguments))


def _faults(node):
    if type(node).__module__ != b.__name__ or type(node) is b.Expr:
        yield "is private to the binder"
    if isinstance(node, b.Expr) and _is_provisional(node.type):
        yield f"has the provisional type {node.type}"
    for expr, wanted in _expectations(node):
        if expr is not None and not _has(expr, wanted):
            yield f"holds {type(expr).__name__} of {expr.type} where {wanted} is wanted"
    match node:
        case b.Assign() if not isinstance(node.target, PLACES):
            yield "assigns to no place"
        case b.Assign() if node.compound and not any(isinstance(each, b.Current) for each in b.walk(node.value)):
            yield "is compound without Current"
        case b.Call() if (node.receiver is None) != (node.method.static or node.method.kind == "local"):
            yield "has the wrong receiver"
        case b.FieldRef() if (node.receiver is None) != node.field.static:
            yield "has the wrong receiver"
        case b.Evaluate(value=b.Sequence()):
            yield "evaluates a Sequence"
        case b.Binary() if node.left.type.is_integer and node.left.type.name in ("byte", "sbyte", "short", "ushort"):
            yield "is not promoted"
        case b.LibraryCall():
            names = [each.name for each in node.entry.parameters if not each.constant]
            has_this = not node.entry.static and node.entry.kind != "constructor"
            if list(node.holes) != ["this"] * has_this + names:
                yield "has the wrong holes"
            for each in node.entry.parameters:
                if each.type.name in ("text", "format") and not isinstance(node.holes[each.name], b.Format | b.Unknown):
                    yield "has a text hole that is no Format"


def _parameters(method, arguments, types):
    return zip(arguments, (each.type.substitute(types) for each in method.parameters), strict=True)


def _expectations(node):
    match node:
        case b.Local():
            yield node, node.variable.type
        case b.Binary():
            is_shift = node.operator in ("<<", ">>", ">>>")
            if not is_shift:
                yield node.right, node.left.type
            yield node, BOOL if node.operator in ("==", "!=", "<", "<=", ">", ">=") else node.left.type
        case b.Unary():
            yield node.operand, node.type
        case b.Call():
            yield from _parameters(node.method, node.arguments, node.types)
        case b.New():
            names = [each.name for each in node.constructor.owner.type_parameters]
            yield from _parameters(node.constructor, node.arguments, dict(zip(names, node.type.arguments, strict=True)))
        case b.Invoke():
            yield from zip(node.arguments, node.target.type.arguments[:-1], strict=True)
        case b.Assign():
            yield node.value, node.target.type
        case b.Declare():
            yield node.value, node.variable.type
        case b.Conditional():
            yield from ((node.condition, BOOL), (node.then, node.type), (node.otherwise, node.type))
        case b.SwitchValue():
            yield from ((arm.value, node.type) for arm in node.arms)
        case b.Coalesce():
            yield node.right, node.type
            if node.left.type != NULL and node.left.type.unwrapped != node.type.unwrapped:
                yield node.left, node.type
        case b.If() | b.Loop():
            yield node.condition, BOOL
        case b.TupleOf():
            yield from zip(node.items, node.type.arguments, strict=True)
        case b.Collection() if node.type.name in ("[]", "List"):
            yield from ((item, node.type.arguments[0]) for item in node.items)
        case b.Convert(kind="wrap"):
            yield node.operand, node.type.unwrapped
        case b.Convert(kind="unwrap"):
            yield node, node.operand.type.unwrapped
        case b.Convert(kind="numeric") if underlying(node.operand.type).kind != "primitive":
            yield node.operand, INT
        case b.NewException():
            yield node.message, STRING
        case b.Sequence():
            yield node.result, node.type
        case b.ForEach(pattern=b.Anything(variable=variable)) if variable and node.source.type != UNKNOWN:
            yield b.Local(variable, type=variable.type), node.source.type.arguments[0]


def _results(method):
    result = method.result
    if method.is_async or method.is_iterator:
        result = result.arguments[0] if result.arguments else VOID if result.kind != "unknown" else UNKNOWN
    for node in b.walk(method.body, into_functions=False):
        if isinstance(node, b.Return | b.Yield) and node.value and not _has(node.value, result):
            yield node, f"gives {node.value.type} where {result} is wanted"


def _undeclared(method):
    nodes = [node for root in (method.chain, method.body) if root for node in b.walk(root)]
    declared = set(method.parameters)
    for node in nodes:
        if isinstance(node, b.Lambda | b.LocalFunction):
            declared.update(node.method.parameters)
        elif not isinstance(node, b.Local) or node.declares:
            declared.add(getattr(node, "variable", None))
    return [node for node in nodes if isinstance(node, b.Local) and node.variable not in declared]
