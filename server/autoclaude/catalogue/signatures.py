"""Reads the C# types and member signatures that key the catalogue's tables."""

import re
from dataclasses import dataclass
from typing import Literal

from autoclaude.catalogue.model import Parameter, TypeName
from autoclaude.errors import AutoClaudeError

Kind = Literal["method", "property", "indexer", "constructor", "operator", "implicit", "explicit"]

_TOKEN = re.compile(r'operator\s*[-+*/%&|^!~<>=]+|"[^"]*"|-?\d+|[\w.]+|\[,*\]|\S')
_MODIFIERS: tuple[Literal["out", "ref", "params"], ...] = ("out", "ref", "params")
_CONVERSIONS: tuple[Kind, ...] = ("implicit", "explicit")


class SignatureError(AutoClaudeError):
    """A type or signature that does not follow `docs/catalogue.md`."""


@dataclass(frozen=True)
class Signature:
    kind: Kind
    name: str
    static: bool
    type_parameters: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    result: TypeName


def parse_type(text: str) -> TypeName:
    reader = _Reader(text)
    result = reader.type()
    reader.expect("")
    return result


def parse_signature(text: str, owner: TypeName) -> Signature:
    """A member of `owner`, which `Self` stands for and which a constructor gives."""
    reader = _Reader(text, owner)
    result = reader.signature(owner)
    reader.expect("")
    return result


def spell(type_name: TypeName) -> str:
    """The type as C# writes it, without a tuple's element names."""
    arguments = ", ".join(map(spell, type_name.arguments))
    if type_name.name == "()":
        return f"({arguments})"
    if type_name.name[0] in "?[":
        return arguments + type_name.name
    return f"{type_name.name}<{arguments}>" if arguments else type_name.name


def _constant_type(token: str) -> str | None:
    if token in ("true", "false"):
        return "bool"
    if token.startswith('"'):
        return "string"
    if token.lstrip("-").isdigit():
        return "int"
    return token.rpartition(".")[0] or None


class _Reader:
    def __init__(self, text: str, owner: TypeName | None = None) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(text))]
        self._owner = owner

    def signature(self, owner: TypeName) -> Signature:
        static = self._take("static")
        if self._take("new"):
            return Signature("constructor", "new", static, (), self._parameters("(", ")"), owner)
        for conversion in _CONVERSIONS:
            if self._take(conversion):
                target = self.type()
                return Signature(conversion, conversion, static, (), self._parameters("(", ")"), target)
        result = self.type()
        if self._take("this"):
            return Signature("indexer", "this", static, (), self._parameters("[", "]"), result)
        if self._next.startswith("operator") and not self._next.isidentifier():
            symbol = self._tokens.pop().removeprefix("operator").strip()
            return Signature("operator", symbol, static, (), self._parameters("(", ")"), result)
        name = self._name()
        if not self._next:
            return Signature("property", name, static, (), (), result)
        variables = tuple(argument.name for argument in self._type_arguments())
        return Signature("method", name, static, variables, self._parameters("(", ")"), result)

    def type(self) -> TypeName:
        result = self._tuple() if self._take("(") else TypeName(self._name(), self._type_arguments())
        if result.name == "Self" and self._owner:
            result = self._owner
        while self._next == "?" or (self._next.startswith("[") and self._next.endswith("]")):
            result = TypeName(self._tokens.pop(), (result,))
        return result

    def expect(self, token: str) -> None:
        if self._next != token:
            raise self._unexpected(f"`{token}`" if token else "the end")
        if token:
            self._tokens.pop()

    def _tuple(self) -> TypeName:
        elements: list[TypeName] = []
        labels: list[str | None] = []
        while not elements or self._take(","):
            elements.append(self.type())
            labels.append(self._name() if self._next.isidentifier() else None)
        self.expect(")")
        return TypeName("()", tuple(elements), tuple(labels) if any(labels) else ())

    def _type_arguments(self) -> tuple[TypeName, ...]:
        if not self._take("<"):
            return ()
        arguments = [self.type()]
        while self._take(","):
            arguments.append(self.type())
        self.expect(">")
        return tuple(arguments)

    def _parameters(self, opening: str, closing: str) -> tuple[Parameter, ...]:
        self.expect(opening)
        if self._take(closing):
            return ()
        parameters = [self._parameter()]
        while self._take(","):
            parameters.append(self._parameter())
        self.expect(closing)
        return tuple(parameters)

    def _parameter(self) -> Parameter:
        if constant_type := _constant_type(self._next):
            constants = {self._tokens.pop()}
            while self._take("|"):
                if _constant_type(self._next) != constant_type:
                    raise self._unexpected(f"a constant of {constant_type}")
                constants.add(self._tokens.pop())
            name = self._name() if self._next.isidentifier() else ""
            return Parameter(name, TypeName(constant_type), constant=frozenset(constants))
        modifier = next((word for word in _MODIFIERS if self._take(word)), None)
        type_name = self.type()
        return Parameter(self._name(), type_name, modifier or "")

    def _name(self) -> str:
        if not self._next.isidentifier():
            raise self._unexpected("a name")
        return self._tokens.pop()

    def _take(self, token: str) -> bool:
        found = self._next == token
        if found:
            self._tokens.pop()
        return found

    @property
    def _next(self) -> str:
        return self._tokens[-1]

    def _unexpected(self, wanted: str) -> SignatureError:
        found = f"`{self._next}`" if self._next else "the end"
        return SignatureError(f"expected {wanted} but found {found}")
