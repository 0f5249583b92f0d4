"""The member that a bound expression uses, whatever the source calls it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from autoclaude.csharp import bound as b
from autoclaude.csharp.binder.catalog import KEYWORDS
from autoclaude.csharp.symbols import Declaration, Field, Method
from autoclaude.csharp.types import UNKNOWN, Type


@dataclass(frozen=True)
class Callee:
    kind: Literal["call", "member", "new"]
    name: str
    """For `new`, the type's."""
    owner: str = ""
    """The dotted name that reaches it without a receiver; for `new`, what comes before the type's name."""
    receiver: b.Expr | None = None
    parameters: tuple[str, ...] | None = None
    arguments: Sequence[b.Expr] | None = ()
    """With defaults, and with `params` unpacked. None where some have no expression."""
    created: Type | None = None
    is_declared: bool = False
    """It is the workspace's, so `owner` is its full name."""
    is_extension: bool = False
    is_unknown: bool = False

    @property
    def may_be_on_a_value(self) -> bool:
        """Nothing declares its owner, which is spelled like a variable: `logger.Info` in a snippet."""
        return self.is_unknown and self.owner.isidentifier() and not (self.owner[0].isupper() or self.owner in KEYWORDS)


def key_of_callee(node: b.Expr) -> str:
    """The name of `callee_of`, but quickly, since it is asked of every node."""
    match node:
        case b.Call():
            return node.method.name
        case b.FieldRef():
            return node.field.name
        case b.LibraryCall() if node.entry.kind != "constructor":
            return node.entry.name
        case b.Unknown() if node.form != "new":
            return node.name.rpartition(".")[2].partition("<")[0]
        case b.New() | b.LibraryCall() | b.Unknown():
            return _type_path(node)[1]
    return ""


def callee_of(node: b.Expr) -> Callee | None:
    match node:
        case b.FieldRef():
            return Callee("member", node.field.name, node.field.owner.full_name, node.receiver, is_declared=True)
        case b.Call() if node.method.kind in ("method", "local", "getter"):
            method = node.method
            owner = "" if method.kind == "local" else method.owner.full_name
            if method.kind == "getter":
                return None if node.arguments else Callee("member", method.name, owner, node.receiver, is_declared=True)
            names = tuple(each.name for each in method.parameters)
            packed = any(each.modifier == "params" for each in method.parameters)
            arguments = _unpacked(node.arguments, packed)
            return Callee(
                "call", method.name, owner, node.receiver, names, arguments, None, True, _is_extension(method)
            )
        case b.New() if not node.stores:
            names = tuple(each.name for each in node.constructor.parameters)
            packed = any(each.modifier == "params" for each in node.constructor.parameters)
            return _creation(node, names, _unpacked(node.arguments, packed))
        case b.LibraryCall():
            return _library(node)
        case b.Unknown(form="call" | "member" as kind):
            owner = node.name.rpartition(".")[0]
            return Callee(kind, key_of_callee(node), owner, node.receiver, None, node.arguments, is_unknown=True)
        case b.Unknown(form="new"):
            return _creation(node, None, node.arguments)
    return None


def type_arguments_of(node: b.Expr) -> tuple[Type, ...]:
    """Those of the method that it calls, or of the type that it creates."""
    match node:
        case b.Call():
            return tuple(node.types.get(each.name, UNKNOWN) for each in node.method.type_parameters)
        case b.LibraryCall() if node.entry.kind != "constructor":
            return tuple(node.types.get(name, UNKNOWN) for name in node.entry.type_parameters)
        case b.New() | b.LibraryCall() | b.Unknown(form="new"):
            return node.type.arguments
    return node.types if isinstance(node, b.Unknown) else ()


def _is_extension(method: Method) -> bool:
    parameters = method.member.node.child_by_field_name("parameters") if method.member and method.static else None
    first = parameters.named_child(0) if parameters and method.parameters and method.kind == "method" else None
    return first is not None and any((each.text or b"") == b"this" for each in first.children)


def _library(node: b.LibraryCall) -> Callee | None:
    entry = node.entry
    names = tuple(each.name for each in entry.parameters)
    arguments = None
    if all(name in node.holes for name in names):
        packed = any(each.modifier == "params" for each in entry.parameters)
        arguments = _unpacked([node.holes[name] for name in names], packed)
    if entry.kind == "constructor":
        return _creation(node, names, arguments)
    if entry.kind not in ("method", "property"):
        return None
    is_linq = entry.owner.name == "IEnumerable"
    owner = "Enumerable" if is_linq else entry.owner.name
    kind: Literal["call", "member"] = "call" if entry.kind == "method" else "member"
    return Callee(
        kind, entry.name, owner, node.holes.get("this"), names, arguments, is_extension=is_linq and not entry.static
    )


def _creation(node: b.Expr, parameters: tuple[str, ...] | None, arguments: Sequence[b.Expr] | None) -> Callee:
    owner, name = _type_path(node)
    return Callee("new", name, owner, None, parameters, arguments, node.type, is_declared=node.type.symbol is not None)


def _type_path(node: b.Expr) -> tuple[str, str]:
    name = node.type.symbol.full_name if node.type.symbol else node.type.written or node.type.name
    owner, _, last = name.partition("<")[0].rpartition(".")
    return owner, last


def _unpacked(arguments: Sequence[b.Expr], packed: bool) -> Sequence[b.Expr]:
    last = arguments[-1] if packed and arguments else None
    return [*arguments[:-1], *last.items] if isinstance(last, b.Collection) else arguments


def used_by(node: b.Node) -> str:
    """The full name of the workspace's member or field that the node itself uses."""
    match node:
        case b.Call(method=used) | b.New(constructor=used):
            return full_name(used)
        case b.FieldRef(field=field):
            return full_name(field)
    return ""


def full_name(declaration: Declaration) -> str:
    """As name lessons spell it. A field is no member of its own, so it is named after its type."""
    member = declaration.member
    if member is None or (isinstance(declaration, Method) and member.kind == "type"):
        return ""
    return (
        f"{member.name}.{declaration.name}" if isinstance(declaration, Field) and member.kind == "type" else member.name
    )
