"""What each expression of a member becomes in Rust, even inside a gap. Learning looks for these in a person's edit."""

from dataclasses import dataclass
from typing import Literal

from autoclaude.csharp import bound as b
from autoclaude.csharp.binder.catalog import library_index
from autoclaude.csharp.symbols import Declaration
from autoclaude.csharp.types import UNKNOWN, Type
from autoclaude.patterns.callees import callee_of, type_arguments_of, used_by
from autoclaude.patterns.conversions import composite_in, hole_value, layers_of
from autoclaude.patterns.forms import syntax_of
from autoclaude.patterns.subjects import is_stand_in
from autoclaude.rust import tree as rs
from autoclaude.rust.tidy import tidy_block
from autoclaude.translate import build, expressions, formats, lessons
from autoclaude.translate.members import lower_declaration
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value

Span = tuple[int, int]
Kind = Literal["library", "declared", "taught", "unknown", "blocked", "language"]
"""`blocked` is a gap only because the type of an operand is not known."""


@dataclass(frozen=True)
class Observation:
    kind: Kind
    type: Type
    """Of the value that a hole would take."""
    wanted: Type
    """What its context converts it to."""
    code: rs.Expr | None = None
    text: tuple[rs.Expr, ...] = ()
    """Where it is used as text: what a formatting macro takes for it."""
    is_printed: bool = False
    """The callee takes any value there, as text."""
    is_composite: bool = False
    """Its arguments are a format and the values for it."""
    owner: str = ""
    """The type that declares its callee."""
    callee: str = ""
    """The full name of the workspace's member that it uses."""
    on_this: bool = False
    lesson: str = ""
    is_reference: bool = False
    is_optional: bool = False
    wants_option: bool = False
    is_iterator: bool = False
    number: str = ""
    """The Rust type of a number."""
    type_arguments: tuple[str, ...] = ()
    """In Rust."""


def observe(cx: Scope, declaration: Declaration) -> dict[Span, Observation]:
    """By the C# bytes of each expression."""
    observer = cx.observer = _Observer(cx)
    lower_declaration(cx, declaration)
    return observer.observations()


class _Observer:
    def __init__(self, cx: Scope) -> None:
        self._cx = cx
        self._parsed = cx.report.unit.parsed
        self._values: dict[b.Expr, Value] = {}
        self._texts: dict[b.Expr, tuple[rs.Expr, ...]] = {}
        self._tried: set[b.Node] = set()

    def __call__(self, node: b.Node, value: Value | None) -> None:
        """Lowering calls it with each expression's value, or with None for a gap."""
        if value is not None and isinstance(node, b.Expr):
            self._values.setdefault(node, value)
        # The variables are in scope only now, so this is when to lower what was skipped or merged into its parent.
        for inner in b.walk(node, into_functions=False):
            if isinstance(inner, b.Expr) and inner not in self._tried:
                self._tried.add(inner)
                with self._cx.apart():
                    expressions.or_gap(self._cx, inner, lambda inner=inner: self._try(inner))  # type: ignore[misc]

    def _try(self, node: b.Expr) -> rs.Expr:
        if isinstance(node, b.Format):
            self._texts[node] = tuple(formats.arguments(self._cx, node.parts))
        return build.UNIT if node in self._values else expressions.lower(self._cx, node).code

    def observations(self) -> dict[Span, Observation]:
        roots = [root for root in (self._cx.top.chain, self._cx.top.body) if root]
        found: dict[Span, Observation] = {}
        for node in (node for root in roots for node in b.walk(root) if isinstance(node, b.Expr)):
            syntax = syntax_of(self._parsed, node)
            if syntax is not None and syntax.byte_range not in found and not is_stand_in(node):
                found[syntax.byte_range] = self._observation(node)
        return found

    def _observation(self, outer: b.Expr) -> Observation:
        layers = layers_of(self._parsed, outer)
        core = layers[-1]
        held = core if isinstance(outer, b.Format) else hole_value(self._parsed, outer, None) or core
        value, callee = self._values.get(held), callee_of(core)
        return Observation(
            self._kind(core),
            held.type,
            outer.type,
            code=self._tidied(value.code) if value else None,
            text=tuple(map(self._tidied, self._texts.get(outer, ()))),
            is_printed=isinstance(outer, b.Format) and isinstance(self._cx.outline.parents.get(outer), b.LibraryCall),
            is_composite=composite_in(self._parsed, core) is not None,
            owner=callee.owner if callee and callee.kind != "new" else "",
            callee=used_by(core),
            on_this=bool(callee and isinstance(callee.receiver, b.This)),
            lesson=core.lesson if isinstance(core, b.Taught) else "",
            is_reference=bool(value and (value.lent or build.is_deref(value.code))),
            is_optional=bool(value and value.optional),
            wants_option=outer in self._cx.flow.shapes and self._cx.target(outer).optional,
            is_iterator=bool(value and value.form == "iterator"),
            number=value.number if value else "",
            type_arguments=self._type_arguments(core),
        )

    def _type_arguments(self, node: b.Expr) -> tuple[str, ...]:
        with self._cx.apart():
            return tuple(lessons.type_argument(self._cx, each) for each in type_arguments_of(node))

    def _tidied(self, code: rs.Expr) -> rs.Expr:
        block = tidy_block(rs.Block((), self._cx.finished(code)))
        return block.tail if block.tail and not block.statements else block

    def _kind(self, node: b.Expr) -> Kind:
        match node:
            case b.Taught():
                return "taught"
            case b.Unknown():
                return "blocked" if self._is_blocked(node) else "unknown"
            case b.Assign(b.Unknown() | b.LibraryCall() as target):
                return self._kind(target)
            case b.Await(b.Unknown() as task) | b.Sequence([b.Declare(_, b.Unknown(form="new") as task), *_]):
                return self._kind(task)
            case b.Call() | b.New() | b.FieldRef():
                return "declared"
            case b.LibraryCall() | b.Intrinsic():
                return "library"
        syntax = syntax_of(self._parsed, node)
        # The binder spells some calls out as the language's own constructs.
        return "library" if syntax is not None and syntax.type == "invocation_expression" else "language"

    def _is_blocked(self, node: b.Unknown) -> bool:
        if node.name == "=" or all(each.type != UNKNOWN for each in node.arguments):
            return False
        if node.form not in ("call", "new"):
            return True
        if node.form == "new":
            return node.type.kind not in ("unknown", "mapped")
        owner, _, name = node.construct.rpartition(".")
        symbols = (each for each in self._cx.hierarchy.types if each.name == (owner or self._cx.top.owner.name))
        is_declared = any(method.name == name for symbol in symbols for method in symbol.methods)
        return is_declared or bool(library_index().overloads(owner, name))
