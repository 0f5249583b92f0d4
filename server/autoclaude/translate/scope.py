"""The state of lowering one member's function."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.facts.paths import Cell
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, Method, Variable
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import escape, snake
from autoclaude.rust.walk import rebuild
from autoclaude.translate import build
from autoclaude.translate.names import claim
from autoclaude.translate.rust_types import Types
from autoclaude.translate.values import Binding, Mark, Value, stored

N = TypeVar("N", bound=rs.Node)
_MARK = re.compile("\0([0-9]+)\0")


@dataclass
class Breakable:
    label: str
    is_loop: bool = True
    steps: list[b.Statement] = field(default_factory=list)
    body_label: str = ""
    """Where `continue` must go on to a test at the loop's end."""
    goto: str = ""


@dataclass
class Attempt:
    """A labelled block that an error leaves."""

    label: str


@dataclass
class Cleanup:
    block: b.Block
    dropped: str = ""
    """An iterator whose own `finally` blocks must run first."""


@dataclass
class Exit:
    """How the function, closure or block being written gives its result."""

    shape: Shape
    fallible: bool = False
    style: Literal["", "display", "main", "fluent", "ordering", "constructor", "inferred"] = ""
    label: str = ""
    integer: str = ""
    variable: str = ""
    """The formatter, the object being made, or what an iterator yields to."""
    converts_errors: bool = False
    """Its error type is the user's own."""
    returned: list[Variable] = field(default_factory=list)
    """The `out` and `ref` parameters that it gives back."""
    frames: list[Breakable | Attempt | Cleanup] = field(default_factory=list)


class Scope:
    def __init__(self, types: Types, method: Method) -> None:
        self.types, self.names, self.report, self.facts = types, types.names, types.report, types.facts
        self.flow, self.outline, self.places = self.facts.flow, self.facts.outline, self.facts.places
        self.hierarchy = self.facts.hierarchy
        self.top = method
        self.exit = Exit(self.places.of(method))
        self.bindings: dict[Variable | Field, Binding] = {}
        """A field has one while its constructor still holds it in a variable."""
        self.prelude: list[rs.Node] = []
        """What must run before the expression that is being lowered."""
        self.declarations: list[rs.Node] = []
        """What must stand before the whole statement."""
        self.postlude: list[rs.Node] | None = None
        """What may wait until after the statement, where its expression is sure to be evaluated."""
        self.guards: list[tuple[Cell | None, bool]] = []
        """The cells that the expression keeps borrowed, and whether mutably."""
        self.pinned: dict[b.Expr, Value] = {}
        """The expressions that were evaluated ahead of their turn."""
        self.span_holders: dict[Variable, str] = {}
        self.current: list[Value] = []
        self.caught: list[str] = []
        self.in_impl = False
        """`Self` names the owner's struct here."""
        self.siblings: list[rs.Function] | None = None
        """Takes the local functions that stand beside the member rather than inside it."""
        self.lowered: dict[b.Node, list[rs.Node]] = {}
        self.observer: Callable[[b.Node, Value | None], None] | None = None
        """Is shown each expression's value, and each gap."""
        self._marks: list[Mark] = []
        self.literal_types = Mark("")
        """Wanted if Rust must know a number's type before it would settle on its default."""
        self._labels: set[str] = set()
        self._spellings: dict[str, str] = {}
        self._temporaries: dict[Variable, str] = {}
        self._functions: dict[Method, str] = {}
        self._taken = {"dotnet", "this"}
        self._reserve_names()

    def shape(self, node: b.Node) -> Shape:
        return self.flow.shapes[node]

    def target(self, node: b.Expr) -> Shape:
        return self.flow.expected.get(node) or self.flow.shapes[node]

    def is_copy(self, shape: Shape) -> bool:
        return self.facts.traits.is_copy(shape)

    def name(self, variable: Variable | Method) -> str:
        if isinstance(variable, Method):
            return self._functions[variable]
        if variable.kind == "temporary" or (variable.name == "_" and self.outline.uses[variable]):
            return self._temporaries.get(variable) or self._temporaries.setdefault(variable, self.fresh(variable.name))
        return self._spellings.get(variable.name) or self._spell(variable.name)

    def fresh(self, hint: str) -> str:
        return escape(claim([snake(hint).strip("_") or "value"], self._taken))

    def unused(self, hint: str) -> str:
        """A name for a small closure's parameter, which hides nothing."""
        return escape(claim([snake(hint)], set(self._taken)))

    def reserve(self, name: str) -> None:
        self._taken.add(name)

    def is_taken(self, name: str) -> bool:
        return name in self._taken

    def rename(self, variable: Variable, name: str) -> None:
        self._spellings[variable.name] = name

    def label(self, hint: str) -> str:
        return "'" + claim([hint], self._labels)

    def mark(self, text: str) -> tuple[Mark, str]:
        self._marks.append(Mark(text))
        return self._marks[-1], f"\0{len(self._marks) - 1}\0"

    def type_if_needed(self, text: str) -> str:
        self._marks.append(Mark(text, follows=self.literal_types))
        return f"\0{len(self._marks) - 1}\0"

    def declare(self, variable: Variable, value: Value | None = None) -> str:
        """Binds a variable that owns its value, and gives its pattern."""
        name, (mark, placeholder) = self.name(variable), self.mark("mut ")
        plain = stored(rs.Name(name), self.places.of(variable), self.facts.integers.types.get(variable, ""))
        self.bindings[variable] = Binding(value.but(code=rs.Name(name), form="place") if value else plain, mark)
        return placeholder + name

    def spill(self, code: rs.Expr, hint: str = "value", mutable: bool = False, of: b.Expr | None = None) -> rs.Expr:
        """`of` is the expression whose owned value the code is."""
        name = self.fresh(hint)
        self.prelude.append(rs.Let(f"mut {name}" if mutable else name, code, self.pointer_option(code, of)))
        return rs.Name(name)

    def pointer_option(self, code: rs.Expr, of: b.Expr | None) -> str | None:
        """The type that a variable must state, since Rust unsizes a pointer only on its way into a `Some`."""
        if of not in self.flow.expected or not isinstance(code, rs.Call) or code.function != rs.Name("Some"):
            return None
        target = self.flow.expected[of]
        is_pointer = self.types.is_dynamic(target) or target.type.kind == "delegate"
        return self.types.owned(target) if is_pointer and target.optional else None

    @contextmanager
    def apart(self) -> Iterator[list[rs.Node]]:
        """Collects the prelude of code that runs later, conditionally or repeatedly."""
        outer = self.prelude, self.postlude
        self.prelude, self.postlude = [], None
        try:
            yield self.prelude
        finally:
            self.prelude, self.postlude = outer

    def nested(self, make: Callable[[], rs.Expr]) -> rs.Expr:
        with self.apart() as prelude:
            return build.after(prelude, make())

    @contextmanager
    def leaving_by(self, exit_: Exit, same_variables: bool = False) -> Iterator[None]:
        """For a function or closure inside this one."""
        outer = self.exit, self.bindings, self.guards
        self.exit, self.bindings, self.guards = exit_, self.bindings if same_variables else dict(self.bindings), []
        try:
            yield
        finally:
            self.exit, self.bindings, self.guards = outer

    @contextmanager
    def inside(self, frame: Breakable | Attempt | Cleanup) -> Iterator[None]:
        self.exit.frames.append(frame)
        try:
            yield
        finally:
            self.exit.frames.pop()

    def finished(self, node: N) -> N:
        """With each mark spelled out or dropped."""
        node = rebuild(node, self.finished)
        for name in ("pattern", "header", "text", "type"):
            text = getattr(node, name, None)
            if isinstance(text, str) and "\0" in text:
                resolved: dict[str, Any] = {name: self._resolve(text) or None}
                node = replace(node, **resolved)
        if isinstance(node, rs.Let) and node.type:
            return replace(node, type=node.type.replace("&'static str", "&str"))
        if isinstance(node, rs.Closure):
            return replace(node, parameters=tuple(map(self._resolve, node.parameters)))
        return node

    def _resolve(self, text: str) -> str:
        return _MARK.sub(
            lambda found: (
                mark.text
                if (mark := self._marks[int(found[1])]).wanted or (mark.follows and mark.follows.wanted)
                else ""
            ),
            text,
        )

    def _spell(self, name: str) -> str:
        self._spellings[name] = escape(claim([snake(name), snake(name) + "_value"], self._taken))
        return self._spellings[name]

    def _reserve_names(self) -> None:
        nodes = [node for part in (self.top.chain, self.top.body) if part for node in b.walk(part)]
        called = (node.method for node in nodes if isinstance(node, b.Call) and node.method in self.names.members)
        self._taken.update(self.names.members[method] for method in called if self.names.is_free(method))
        inner = [node.method for node in nodes if isinstance(node, b.Lambda | b.LocalFunction)]
        for method in inner:
            if method.kind == "local":
                self._functions[method] = escape(claim([snake(method.name)], self._taken))
        parameters = [parameter for method in (self.top, *inner) for parameter in method.parameters]
        variables = [*parameters, *filter(None, map(declared_by, nodes))]
        written = {snake(variable.name) for variable in variables}
        for parameter in self.top.parameters:
            customary = self.types.ported.habits.parameters.get(parameter.name)
            if customary and customary not in written and customary not in self._taken:
                self._spellings[parameter.name] = escape(claim([customary], self._taken))
        for variable in variables:
            if variable.kind != "temporary" and variable.name.strip("_"):
                self.name(variable)
        self._spellings["_"] = "_"
