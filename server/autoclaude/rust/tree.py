"""Rust expressions and statements. Types and patterns are text, and outside names carry their full paths."""

from __future__ import annotations

from dataclasses import field

from autoclaude.interpreter import record


@record()
class Source:
    """The C# bytes that a node came from, the pattern that made it, and whether lowering added it as a coercion."""

    start: int
    end: int
    pattern: str | None = None
    coercion: bool = False
    verbatim: tuple[str, ...] = ()
    """Inside the node, the paths that start with these names are not shortened."""


@record(kw_only=True)
class Node:
    source: Source | None = field(default=None, compare=False, repr=False)


@record()
class Expr(Node):
    pass


@record()
class Name(Expr):
    """A variable or a path, with any generic arguments."""

    text: str


@record()
class Lit(Expr):
    """A literal as Rust spells it, without a sign."""

    text: str


@record()
class Hole(Expr):
    """`$name` or (`many`) `$$$name` in a template. In a type or a path, a hole stays in the text as `$T`."""

    name: str
    many: bool = False


@record()
class Call(Expr):
    function: Expr
    arguments: tuple[Expr, ...] = ()


@record()
class MethodCall(Expr):
    receiver: Expr
    name: str
    """With its turbofish, if any."""
    arguments: tuple[Expr, ...] = ()


@record()
class Macro(Expr):
    """`name!(…)`. A `vec!` has one argument, an `Array` or a `Repeat`, whose brackets it takes as its own."""

    name: str
    arguments: tuple[Expr, ...] = ()


@record()
class Field(Expr):
    receiver: Expr
    name: str


@record()
class Index(Expr):
    receiver: Expr
    index: Expr


@record()
class Unary(Expr):
    operator: str
    """`-`, `!`, `*`, `&` or `&mut`."""
    operand: Expr


@record()
class Binary(Expr):
    left: Expr
    operator: str
    right: Expr


@record()
class Assign(Expr):
    target: Expr
    value: Expr
    operator: str = "="


@record()
class Cast(Expr):
    operand: Expr
    type: str


@record()
class Range(Expr):
    low: Expr | None
    high: Expr | None
    inclusive: bool = False


@record()
class Try(Expr):
    operand: Expr


@record()
class Tuple(Expr):
    items: tuple[Expr, ...] = ()


@record()
class Array(Expr):
    items: tuple[Expr, ...] = ()


@record()
class Repeat(Expr):
    item: Expr
    count: Expr


@record()
class FieldValue(Node):
    name: str
    value: Expr


@record()
class Struct(Expr):
    path: str
    fields: tuple[FieldValue, ...] = ()
    base: Expr | None = None


@record()
class Closure(Expr):
    parameters: tuple[str, ...]
    body: Expr
    move: bool = False
    result: str | None = None


@record()
class Block(Expr):
    """An expression among the statements is an expression statement."""

    statements: tuple[Node, ...] = ()
    tail: Expr | None = None
    prefix: str = ""
    """A label with its colon (`'done:`), `async`, `async move` or `const`."""


@record()
class Matches(Expr):
    """`let pattern = value`, in a condition or a chain of `&&`."""

    pattern: str
    value: Expr


@record()
class If(Expr):
    condition: Expr
    then: Block
    otherwise: Block | None = None
    """A block that holds only an `If` prints as `else if`."""


@record()
class Arm(Node):
    pattern: str
    guard: Expr | None
    body: Expr


@record()
class Match(Expr):
    subject: Expr
    arms: tuple[Arm, ...]


@record()
class While(Expr):
    """Without a condition, `loop`."""

    condition: Expr | None
    body: Block
    label: str | None = None
    """With its apostrophe."""


@record()
class For(Expr):
    pattern: str
    items: Expr
    body: Block
    label: str | None = None


@record()
class Jump(Expr):
    keyword: str
    """`return`, `break` or `continue`."""
    value: Expr | None = None
    label: str | None = None


@record()
class Let(Node):
    pattern: str
    value: Expr | None = None
    type: str | None = None
    otherwise: Block | None = None


@record()
class Comment(Node):
    """Whole lines with their slashes. Empty text is a blank line; a trailing one ends the line before it."""

    text: str
    trailing: bool = False


@record()
class Function(Node):
    """An item, or a statement. Without a body it ends in a semicolon."""

    header: str
    """Comments, attributes and the signature."""
    body: Block | None


@record()
class Constant(Node):
    """`header = value;`, as in `const LIMIT: i32 = 3;`."""

    header: str
    value: Expr


@record()
class Group(Node):
    """`header { items }`: an `impl`, a `trait` or a `thread_local!`."""

    header: str
    items: tuple[Node, ...]


@record()
class Verbatim(Node):
    """An item without expressions, such as a struct."""

    text: str
