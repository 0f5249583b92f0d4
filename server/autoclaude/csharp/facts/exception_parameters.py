"""Turns a method's type parameter that stands for an exception class into a parameter that holds the class.

Every exception has the same Rust type, so a Rust type parameter could not tell `catch (TException)` what to catch.
"""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.hierarchy import class_chain
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.symbols import Method, Program, TypeParameter, Variable
from autoclaude.csharp.types import BOOL, Type

_KIND = Type("library", "ExceptionKind")


def pass_exception_classes(program: Program) -> None:
    methods = [method for symbol in program.types for method in symbol.methods]
    roots: list[b.Node] = [code for method in methods for code in (method.chain, method.body) if code]
    roots += [field.initializer for symbol in program.types for field in symbol.fields if field.initializer]
    nodes = [node for root in roots for node in b.walk(root)]
    methods += [node.method for node in nodes if isinstance(node, b.LocalFunction)]
    chosen = [(method, each) for method in methods for each in method.type_parameters if _is_passed(method, each)]
    for method, parameter in chosen:
        for call in (node for node in nodes if isinstance(node, b.Call) and node.method is method):
            types = dict(call.types)
            call.arguments.append(b.Intrinsic("kind_of", [b.Discard(type=types.pop(parameter.name))], type=_KIND))
            call.types = types
    for method, parameter in chosen:
        _replace(method, parameter)


def _is_passed(method: Method, parameter: TypeParameter) -> bool:
    if method.body is None or method.virtual or method.implements or "new" in parameter.keywords:
        return False
    return any(map(_is_exception, parameter.constraints[:1])) and not any(
        isinstance(node, b.Convert) and node.kind in ("try_cast", "downcast") and node.type.name == parameter.name
        for node in b.walk(method.body)
    )


def _is_exception(type_: Type) -> bool:
    top = class_chain(type_.symbol)[-1].base if type_.symbol else type_
    return top is not None and top.kind == "exception"


def _replace(method: Method, parameter: TypeParameter) -> None:
    assert method.body is not None
    own = Type("parameter", parameter.name)
    kind = Variable(name=f"{parameter.name.removeprefix('T') or 'error'}Kind", type=_KIND, kind="parameter")
    method.parameters.append(kind)
    method.type_parameters.remove(parameter)

    def test(variable: Variable) -> b.Expr:
        return b.Intrinsic("is_kind", [b.Local(variable, type=own), b.Local(kind, type=_KIND)], type=BOOL)

    for node in list(b.walk(method.body)):
        match node:
            case b.Catch(variable, None) if variable.type == own:
                node.filter = test(variable)
            case b.Catch(variable, b.Expr() as rest) if variable.type == own:
                node.filter = b.Binary(test(variable), "&&", rest, type=BOOL)
            case b.OfType(variable) if variable.type == own:
                node.parts.insert(0, b.Part(test(variable), b.Compare("==", b.Literal(True, type=BOOL))))
            case b.Intrinsic("name_of_type" | "kind_of" as name, [subject]) if subject.type == own:
                node.name, node.arguments = name.replace("name_of_type", "kind_name"), [b.Local(kind, type=_KIND)]
    _substitute(method, {parameter.name: parameter.constraints[0]})


def _substitute(top: Method, types: dict[str, Type]) -> None:
    assert top.body is not None
    nodes = list(b.walk(top.body))
    functions = [top, *(node.method for node in nodes if isinstance(node, b.Lambda | b.LocalFunction))]
    variables = [*(each for method in functions for each in method.parameters), *filter(None, map(declared_by, nodes))]
    for variable in variables:
        variable.type = variable.type.substitute(types)
    for method in functions:
        method.result = method.result.substitute(types)
    for node in nodes:
        if isinstance(node, b.Expr):
            node.type = node.type.substitute(types)
        if isinstance(node, b.Call | b.LibraryCall):
            node.types = {name: each.substitute(types) for name, each in node.types.items()}
