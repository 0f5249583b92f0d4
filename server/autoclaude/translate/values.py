"""A lowered expression, with what must be known to use it."""

from dataclasses import dataclass
from typing import Any, Literal

from autoclaude.csharp.facts.shapes import Shape
from autoclaude.interpreter import altered, record
from autoclaude.rust import tree as rs
from autoclaude.translate import build
from autoclaude.translate.rust_types import natural_type


@dataclass(eq=False)
class Mark:
    """Text in a declaration that only a later use may call for: `mut`, or a type."""

    text: str
    wanted: bool = False
    follows: "Mark | None" = None


@record()
class Value:
    code: rs.Expr
    shape: Shape
    form: Literal["value", "place", "iterator"] = "value"
    """What a reference points at is the place `*reference`."""
    optional: bool = False
    lent: bool = False
    """It is an `Option` or an iterator of references."""
    exclusive: bool = False
    """It is an `Option` of a `&mut`, which a plain read would move."""
    unsized: bool = False
    """The place, or what is lent, is a `str`, a slice or a `dyn`."""
    bare: bool = False
    """It lacks the `Rc` or `Box` that its shape has."""
    movable: bool = False
    """A place that nothing reads afterwards."""
    integer: str = ""
    """Its Rust type, where that is not its C# type's."""
    loose: tuple[Mark, ...] | None = None
    """For a number whose type Rust has yet to infer: the declarations that could state it."""
    ordering: rs.Expr | None = None
    """For the `int` of a comparison: the `Ordering` itself."""
    unhurried: bool = False
    """A collection whose items may as well be made one by one, as they are asked for."""
    items: tuple["Value", ...] = ()
    """For a tuple that is not stored as one: its parts."""

    def but(self, **changes: Any) -> "Value":
        return altered(self, **changes)

    @property
    def number(self) -> str:
        return self.integer or natural_type(self.shape)

    @property
    def is_null(self) -> bool:
        return self.code == build.NONE


def made(code: rs.Expr, shape: Shape) -> Value:
    return Value(code, shape, optional=shape.optional)


def stored(code: rs.Expr, shape: Shape, integer: str = "") -> Value:
    return Value(code, shape, "place", optional=shape.optional, integer=integer)


def behind(reference: rs.Expr, shape: Shape, unsized: bool = False) -> Value:
    return Value(build.deref(reference), shape, "place", unsized=unsized)


@dataclass(frozen=True)
class Binding:
    """How a variable is reached."""

    value: Value
    mutability: Mark | None = None
    """Set if the variable owns its value."""
    boxed: bool = False
    """The code is an `Rc` of a cell, which closures share."""
    narrowed: Value | None = None
    """What is inside its `Option`, where a test has named that."""
    callable: bool = False
    """A delegate that is a plain closure, or a reference to one."""
