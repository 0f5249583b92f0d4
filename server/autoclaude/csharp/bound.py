"""The bound tree: every name resolved, every expression typed, every conversion explicit, most sugar gone.

Nodes compare by identity and are never shared. Fields are listed in C#'s order of evaluation. There are no nodes for
parentheses, `!`, `nameof`, `checked`, query syntax, method groups, `using`, or assignments through accessors.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Any
from typing import Literal as OneOf

from autoclaude.catalogue.model import Entry
from autoclaude.csharp.symbols import Field, Method, Variable
from autoclaude.csharp.types import Type
from autoclaude.interpreter import Memo

ARRAY_COVARIANCE = "array covariance"
"""The construct of an `Unknown` around the copy of an array that is used as one of its items' base."""


@dataclass(eq=False, kw_only=True)
class Node:
    start: int = 0
    end: int = 0


@dataclass(eq=False, kw_only=True)
class Expr(Node):
    type: Type


@dataclass(eq=False)
class Literal(Expr):
    """Already of the type that its context wants. A char is its code; null has the target's type, if there is one."""

    value: bool | int | float | Decimal | str | None
    spelling: str = ""


@dataclass(eq=False)
class Default(Expr):
    """The default of a struct, tuple, enum or type parameter. Other defaults are literals."""


@dataclass(eq=False)
class Local(Expr):
    variable: Variable
    declares: bool = False
    """`out var x`, or `var x` in a mixed deconstruction."""


@dataclass(eq=False)
class This(Expr):
    """`this` or `base`, written or implied. Its type is always the enclosing type."""


@dataclass(eq=False)
class Discard(Expr):
    pass


@dataclass(eq=False)
class FieldRef(Expr):
    """The receiver has its own type, with no upcast to the field's owner. The same holds for `Call`."""

    receiver: Expr | None
    field: Field
    owner_types: tuple[Type, ...] = ()
    """The type arguments of the generic class whose static field it is."""


@dataclass(eq=False)
class FromEnd(Expr):
    """`^value`, only directly in `Element` and `Slice`, or as the index hole of a library indexer."""

    value: Expr


@dataclass(eq=False)
class Element(Expr):
    """An element of an array or a span. The indexes keep their own integer types."""

    source: Expr
    indexes: list[Expr]


@dataclass(eq=False)
class Slice(Expr):
    """A range of an array, list, span or string."""

    source: Expr
    low: Expr | None
    high: Expr | None


@dataclass(eq=False)
class TupleOf(Expr):
    """Also an anonymous object and a `KeyValuePair`. Conversions are pushed into the items."""

    items: list[Expr]


@dataclass(eq=False)
class TupleItem(Expr):
    source: Expr
    index: int


@dataclass(eq=False)
class ByRef(Expr):
    """A `ref` or `out` argument."""

    target: Expr
    out: bool


@dataclass(eq=False)
class Call(Expr):
    """Of a workspace method, getter, setter (value last), operator, conversion or local function.

    There is an argument for each parameter, in their order: defaults are filled in and `params` is packed.
    """

    receiver: Expr | None
    method: Method
    arguments: list[Expr]
    types: Mapping[str, Type] = field(default_factory=dict)
    """The type arguments of the method and of its owner."""
    through_base: bool = False


@dataclass(eq=False)
class Store(Node):
    """`Field = value` in an initialiser or a `with`."""

    field: Field
    value: Expr


@dataclass(eq=False)
class New(Expr):
    """Initialisers that are not plain stores, and all after them, follow in a `Sequence` around it."""

    constructor: Method
    arguments: list[Expr]
    stores: list[Store] = field(default_factory=list)


@dataclass(eq=False)
class With(Expr):
    source: Expr
    stores: list[Store]


@dataclass(eq=False)
class NewException(Expr):
    """A library exception. The message is .NET's final one: the default, or with ` (Parameter 'x')` appended."""

    message: Expr
    inner: Expr | None = None
    parameter: Expr | None = None


@dataclass(eq=False)
class NewArray(Expr):
    """Filled with defaults. `stackalloc` is one too, under a `view` conversion."""

    sizes: list[Expr]


@dataclass(eq=False)
class Spread(Expr):
    """`..source` in a collection; the source is converted to `IEnumerable<T>`."""

    source: Expr


@dataclass(eq=False)
class Collection(Expr):
    """An array, or a library type that has a `literal`, with its items. A map's are tuples; a matrix's are rows.

    Where the target is a span or `IEnumerable<T>`, it is an array under a conversion.
    """

    items: list[Expr]
    note: str | None = None
    """That of the catalogue's constructor which it stands for."""


@dataclass(eq=False)
class LibraryCall(Expr):
    """A catalogue entry with its holes: `this`, then each parameter by name, except constants.

    A `text` or `format` hole is a `Format`. A `usize` hole is an `int`. An `IEnumerable<T>` hole has that type, through
    an `enumerate` conversion if need be. A `Comparison<T>` hole is a delegate, so a comparer becomes a `Lambda`.
    """

    holes: dict[str, Expr]
    entry: Entry
    types: Mapping[str, Type] = field(default_factory=dict)
    """The type arguments of the entry and of its owner, and `Self`."""
    variants: tuple[Entry, ...] = ()
    """All the entries of this signature, in order, where some have `when`."""


@dataclass(eq=False)
class Taught(Expr):
    """A lesson that matched. A `$$$` hole has any number of expressions, and every other hole has one."""

    holes: dict[str, list[Expr]]
    lesson: str
    rust: str
    required: Mapping[str, str] = field(default_factory=dict)
    """The name of the type that each typed hole requires; `?` where it takes null too."""
    changed: frozenset[str] = frozenset()
    """The holes that its Rust changes."""
    may_fail: bool = False
    imports: tuple[str, ...] = ()
    crate: str = ""
    verbatim: tuple[str, ...] = ()
    types: Mapping[str, Type] = field(default_factory=dict)
    """What the holes for type arguments take."""

    @property
    def changed_values(self) -> list[Expr]:
        return [value for name, values in self.holes.items() if name in self.changed for value in values]


@dataclass(eq=False)
class Intrinsic(Expr):
    """What the translator itself knows of the library. The receiver is the first argument, and is not boxed.

    `equals(a, b)`, `same(a, b)` (ReferenceEquals), `hash_code(a)`, `compare_to(a, b)`, `dispose(a)`, `type_name(a)`
    (`GetType().Name`), `clone(this)` (MemberwiseClone), `new()` (of a type parameter), `new_object()`,
    `has_flag(a, flag)`, `enum_values()`, `enum_parse(text)`, `enum_try_parse(text, out)`, `enum_defined(value)`,
    `message(e)`, `inner_exception(e)`, `parameter_name(e)`, `get_enumerator(sequence)`,
    `full_type_name(a)`, `name_of_type(_)` (`typeof(T).Name`, of the discard's type),
    `gate(a)` (what `Monitor` knows an object by).
    An exception class as a value is `kind_of(_)`, for `is_kind(e, kind)` and `kind_name(kind)`.
    Members of `Nullable<T>` are a null pattern, an `unwrap` conversion and a `Coalesce`.
    """

    name: str
    arguments: list[Expr]
    ignores_case: bool = False
    """For `enum_parse` and `enum_try_parse`."""


@dataclass(eq=False)
class Invoke(Expr):
    target: Expr
    arguments: list[Expr]


@dataclass(eq=False)
class Lambda(Expr):
    """A method group is a lambda whose synthesised body makes the call, and `group` is the method that it names."""

    method: Method
    group: Method | None = None


@dataclass(eq=False)
class Placeholder(Node):
    """A value in text, of its own type and never boxed."""

    value: Expr
    width: Expr | None = None
    format: Expr | None = None


@dataclass(eq=False)
class Format(Expr):
    """Interpolation, a flattened concatenation, a constant composite format, or `x.ToString()`.

    A composite format that repeats or reorders arguments with effects has a `Sequence` of temporaries around the call.
    """

    parts: list[str | Placeholder]


@dataclass(eq=False)
class Unary(Expr):
    operator: OneOf["-", "!", "~"]
    operand: Expr
    checked: bool | None = None
    """True inside `checked`, False inside `unchecked`."""


@dataclass(eq=False)
class Binary(Expr):
    """A built-in operator. Both operands have the promoted type (nullable, if it is lifted); a shift's count is `int`.

    Two chars that are compared stay chars, as do two enums that are compared or combined bitwise. Other arithmetic on
    enums is converted to the underlying type. `==` is also of strings, tuples, records, references and delegates, and
    `+` and `-` of delegates. A comparison with the null literal is an `Is`, even where the type overloads `==`.
    """

    left: Expr
    operator: str
    right: Expr
    checked: bool | None = None


@dataclass(eq=False)
class Convert(Expr):
    """`numeric` covers chars and enums too. `upcast` and `downcast` cover `object`, interfaces and type parameters.

    `as` is `try_cast`. `wrap` and `unwrap` are to and from `Nullable<T>`, with nothing else changed. `enumerate` is to
    `IEnumerable<T>` of the source's own element type (a change of element type is then a synthesised `Select`), and
    `view` to a span. `stand_in` is between library types with one Rust form, as from an array to `IList<T>`.
    Lifted and tuple conversions are spelled out with `IfPresent` and `Sequence`.
    """

    operand: Expr
    kind: OneOf["numeric", "wrap", "unwrap", "upcast", "downcast", "try_cast", "enumerate", "view", "stand_in"]
    checked: bool | None = None


@dataclass(eq=False)
class Current(Expr):
    """The target's old value, inside the value of a compound `Assign`."""


@dataclass(eq=False)
class Assign(Expr):
    """The target is a `Local`, `This`, `FieldRef`, `Element`, `TupleItem`, `LibraryCall`, `Discard` or tuple of them.

    `x += y` has the value `Current + y`, with its conversions; `x ??= y` has `Coalesce(Current, y)`; and `x++` has
    `Current + 1` and `gives_old`.
    """

    target: Expr
    value: Expr
    compound: bool = False
    gives_old: bool = False


@dataclass(eq=False)
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(eq=False)
class Coalesce(Expr):
    """The left has the result's type, or its nullable form."""

    left: Expr
    right: Expr


@dataclass(eq=False)
class IfPresent(Expr):
    """`receiver?.…`: `access` is the rest of the chain, on a temporary that is not null, and is not wrapped."""

    receiver: Expr
    variable: Variable
    access: Expr
    implied: bool = False
    """The source has no `?.` here, so it is no sign that the receiver may be null."""


@dataclass(eq=False)
class Is(Expr):
    subject: Expr
    pattern: Pattern


@dataclass(eq=False)
class Case(Node):
    pattern: Pattern
    guard: Expr | None = None


@dataclass(eq=False)
class Arm(Node):
    case: Case
    value: Expr


@dataclass(eq=False)
class SwitchValue(Expr):
    subject: Expr
    arms: list[Arm]


@dataclass(eq=False)
class Throw(Expr):
    """The statement too, inside `Evaluate`. `ThrowIfNull` and its kin are spelled out with `If`."""

    value: Expr | None


@dataclass(eq=False)
class Await(Expr):
    task: Expr


@dataclass(eq=False)
class Sequence(Expr):
    """Sugar spelled out with temporaries. Where its value is unused, the binder gives plain statements instead."""

    statements: list[Statement]
    result: Expr


@dataclass(eq=False)
class Unknown(Expr):
    """A gap. It keeps its type where that is known, and what could be bound inside it, so that lessons can match.

    `construct` is a short stable name to count by (`Socket.Send`, `pointer`).
    """

    construct: str
    form: OneOf["", "name", "member", "call", "new", "index", "operator", "cast"] = ""
    name: str = ""
    """The member's name or the operator; with the dotted prefix where the receiver is no value (`Log.Info`)."""
    receiver: Expr | None = None
    arguments: list[Expr] = field(default_factory=list)
    types: tuple[Type, ...] = ()
    """The type arguments that a call is written with."""


@dataclass(eq=False, kw_only=True)
class Pattern(Node):
    """It tests a value of its context's type. Parts with a narrower type are inside an `OfType`."""


@dataclass(eq=False)
class Anything(Pattern):
    """`_`, `default:`, or with a variable `var x`. It matches null too."""

    variable: Variable | None = None


@dataclass(eq=False)
class Null(Pattern):
    pass


@dataclass(eq=False)
class Compare(Pattern):
    """A constant (`==`) or a relational pattern. The value has the subject's type, without `Nullable`."""

    operator: str
    value: Expr


@dataclass(eq=False)
class Part(Node):
    """A member that a pattern looks at: `access` reads it from the enclosing `OfType`'s variable."""

    access: Expr
    pattern: Pattern


@dataclass(eq=False)
class OfType(Pattern):
    """Not null, of the variable's type (which may be the subject's own), and matching the parts.

    It covers type, declaration, property and positional patterns. Without a designation the variable is a temporary.
    `inner` tests the narrowed value itself, as in `o is int and > 3` or `o is 3`.
    """

    variable: Variable
    parts: list[Part] = field(default_factory=list)
    inner: Pattern | None = None


@dataclass(eq=False)
class TuplePattern(Pattern):
    items: list[Pattern]


@dataclass(eq=False)
class ListPattern(Pattern):
    before: list[Pattern]
    rest: Pattern | None
    after: list[Pattern]


@dataclass(eq=False)
class Not(Pattern):
    inner: Pattern


@dataclass(eq=False)
class Combined(Pattern):
    operator: OneOf["and", "or"]
    patterns: list[Pattern]


@dataclass(eq=False, kw_only=True)
class Statement(Node):
    pass


@dataclass(eq=False)
class Block(Statement):
    statements: list[Statement]


@dataclass(eq=False)
class Comment(Statement):
    """Each comment in a body appears once, as near to its place as a statement can. Empty text is a blank line."""

    text: str
    trailing: bool = False


@dataclass(eq=False)
class Evaluate(Statement):
    value: Expr


@dataclass(eq=False)
class Declare(Statement):
    variable: Variable
    value: Expr | None


@dataclass(eq=False)
class Destructure(Statement):
    """`var (a, b) = tuple`: only `TuplePattern` and `Anything`. Other deconstructions are spelled out."""

    value: Expr
    pattern: Pattern


@dataclass(eq=False)
class If(Statement):
    """An `else if` is a block of one `If`."""

    condition: Expr
    then: Block
    otherwise: Block | None = None


@dataclass(eq=False)
class Loop(Statement):
    """`while`, `for` and (with `tests_last`) `do`. `while (true)` has no condition."""

    setup: list[Statement]
    condition: Expr | None
    body: Block
    steps: list[Statement]
    tests_last: bool = False
    label: str = ""
    """It stands for the code between a `goto` and this label. Only a jump that names it leaves or repeats it."""


@dataclass(eq=False)
class ForEach(Statement):
    """The source is an `IEnumerable<T>`, through `enumerate` if need be. The pattern is as in `Destructure`."""

    source: Expr
    pattern: Pattern
    body: Block


@dataclass(eq=False)
class Section(Node):
    cases: list[Case]
    body: Block


@dataclass(eq=False)
class Switch(Statement):
    """The default section comes last. `goto case` is replaced by that section's statements, bound again."""

    subject: Expr
    sections: list[Section]


@dataclass(eq=False)
class Break(Statement):
    label: str = ""


@dataclass(eq=False)
class Continue(Statement):
    label: str = ""


@dataclass(eq=False)
class Return(Statement):
    """Also `yield break`. In an async method the value has the task's result type."""

    value: Expr | None = None


@dataclass(eq=False)
class Yield(Statement):
    value: Expr


@dataclass(eq=False)
class Catch(Node):
    variable: Variable
    """A temporary, if the clause names none. Its type is what the clause catches."""
    filter: Expr | None
    body: Block


@dataclass(eq=False)
class Try(Statement):
    """`using` is a `Declare`, then a `Try` over the rest of its scope whose `cleanup` is the `dispose` intrinsic."""

    body: Block
    catches: list[Catch]
    cleanup: Block | None


@dataclass(eq=False)
class Lock(Statement):
    gate: Expr
    body: Block


@dataclass(eq=False)
class LocalFunction(Statement):
    method: Method


def _kinds_of(kind: type[Node]) -> list[type[Node]]:
    return [kind, *(each for subclass in kind.__subclasses__() for each in _kinds_of(subclass))]


_NAMES_A_NODE = re.compile(rf"\b({'|'.join(kind.__name__ for kind in _kinds_of(Node))})\b")
PARTS: Mapping[type[Node], tuple[str, ...]] = Memo(
    lambda kind: tuple(each.name for each in fields(kind) if _NAMES_A_NODE.search(str(each.type)))
)
"""The fields that may hold nodes, also of the kinds that only the binder has."""
_FUNCTIONS = (Lambda, LocalFunction)


def children(node: Node) -> list[Node]:
    """In order of evaluation. The body of a lambda or a local function is its child."""
    names = PARTS[type(node)]
    if not names:
        return [node.method.body] if isinstance(node, _FUNCTIONS) and node.method.body else []
    found: list[Node] = []
    for name in names:
        value = getattr(node, name)
        if isinstance(value, Node):
            found.append(value)
        elif value and isinstance(value, (list, dict)):
            _gather(value, found)
    return found


def _gather(values: list[Any] | dict[str, Any], found: list[Node]) -> None:
    for value in values.values() if isinstance(values, dict) else values:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, list):
            _gather(value, found)


def walk(node: Node, into_functions: bool = True) -> Iterator[Node]:
    """The node and all below it, parents first."""
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        if into_functions or not isinstance(current, _FUNCTIONS):
            stack += children(current)[::-1]


def without_places(code: Expr) -> Expr:
    """For code that goes to a member in another file of a partial class, where its offsets would mean other text."""
    for node in walk(code):
        node.start = node.end = 0
        if isinstance(node, _FUNCTIONS):
            node.method.start = node.method.end = 0
    return code
