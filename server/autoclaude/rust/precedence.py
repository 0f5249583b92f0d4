"""Where an expression needs parentheses, and where a statement needs its semicolon."""

from enum import IntEnum
from typing import NamedTuple

from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk


class Level(IntEnum):
    ANY = 0
    ASSIGN = 1
    RANGE = 2
    OR = 3
    AND = 4
    COMPARE = 5
    BIT_OR = 6
    BIT_XOR = 7
    BIT_AND = 8
    SHIFT = 9
    SUM = 10
    PRODUCT = 11
    CAST = 12
    PREFIX = 13
    POSTFIX = 14


BINARY = {
    "||": Level.OR,
    "&&": Level.AND,
    **dict.fromkeys(("==", "!=", "<", ">", "<=", ">="), Level.COMPARE),
    "|": Level.BIT_OR,
    "^": Level.BIT_XOR,
    "&": Level.BIT_AND,
    **dict.fromkeys(("<<", ">>"), Level.SHIFT),
    **dict.fromkeys(("+", "-"), Level.SUM),
    **dict.fromkeys(("*", "/", "%"), Level.PRODUCT),
}
BLOCK_LIKE = (rs.Block, rs.If, rs.Match, rs.While, rs.For)

_LEVELS: dict[type, Level] = {
    rs.Assign: Level.ASSIGN,
    rs.Range: Level.RANGE,
    rs.Matches: Level.COMPARE,
    rs.Cast: Level.CAST,
    rs.Unary: Level.PREFIX,
}
_UNIT_MACROS = frozenset(("print", "println", "eprint", "eprintln", "assert", "assert_eq", "assert_ne", "debug_assert"))
PANICS = frozenset(("panic", "todo", "unimplemented", "unreachable"))


class Position(NamedTuple):
    """What surrounds an expression, up to the nearest brackets."""

    level: int = Level.ANY
    """The loosest operator that may stand here."""
    follower: str = ""
    """The token after it, if that could continue an expression."""
    starts_statement: bool = False
    in_condition: bool = False

    def left(self, level: int, follower: str) -> "Position":
        return Position(level, follower, self.starts_statement, self.in_condition)

    def right(self, level: int) -> "Position":
        return Position(level, self.follower, False, self.in_condition)


FREE = Position()
STATEMENT = Position(starts_statement=True)
CONDITION = Position(in_condition=True)


def needs_parentheses(node: rs.Expr, position: Position) -> bool:
    follower = position.follower
    match node:
        case rs.Closure(result=str()):
            return follower != ""
        case rs.Closure() | rs.Jump():
            # They reach as far to the right as they can, and a bare jump would take a condition's block as its value.
            return follower not in ("", "else") or (position.in_condition and isinstance(node, rs.Jump))
        case rs.Struct():
            return position.in_condition or follower == "else"
        case rs.If():
            # Rust needs these only at the start of a statement, but a reader ties what follows to the last branch.
            return follower != ""
        case rs.Block() | rs.Match() | rs.While() | rs.For():
            return follower == "else" or (position.starts_statement and follower not in ("", ".", "?"))
        case rs.Cast() if follower in ("<", "<<"):
            return True
        case rs.Field() if follower == "(":
            return node.name != "await"
        case rs.Lit():
            return node.text.endswith(".") and follower.startswith(".")
        case rs.Binary():
            return BINARY[node.operator] < position.level
    return _LEVELS.get(type(node), Level.POSTFIX) < position.level


def operand_levels(node: rs.Binary) -> tuple[int, int]:
    """The loosest operators that may stand on its left and on its right."""
    level = BINARY[node.operator]
    if level == Level.COMPARE:
        return level + 1, level + 1
    if level in (Level.AND, Level.OR):
        # Grouping does not matter to these, and a `let` may not be parenthesised.
        return level, level
    if Level.BIT_OR <= level <= Level.SHIFT:
        # Few remember how these rank among other operators, and clippy asks for the parentheses.
        repeated = isinstance(node.left, rs.Binary) and node.left.operator == node.operator
        return level if repeated else Level.CAST, Level.CAST
    return level, level + 1


def needs_semicolon(statement: rs.Expr) -> bool:
    """A statement that ends in a brace does without one, unless it may have a value to discard."""
    return not (isinstance(statement, BLOCK_LIKE) and is_valueless(statement))


def is_valueless(node: rs.Expr | None) -> bool:
    """Whether its form alone shows that it gives `()`, or never ends."""
    match node:
        case None | rs.Assign() | rs.Jump() | rs.For() | rs.Tuple(items=()) | rs.If(otherwise=None):
            return True
        case rs.Macro():
            return node.name in _UNIT_MACROS or node.name in PANICS
        case rs.While():
            return node.condition is not None or not _breaks_with_value(node)
        case rs.Block():
            if node.prefix.startswith("async") or (node.prefix and _breaks_with_value(node)):
                return False
            return is_valueless(node.tail)
        case rs.If():
            return is_valueless(node.then) and is_valueless(node.otherwise)
        case rs.Match():
            # The arms have one type, so an empty one speaks for all.
            bodies = [arm.body for arm in node.arms]
            return rs.Block() in bodies or all(map(is_valueless, bodies))
    return False


def _breaks_with_value(node: rs.Expr) -> bool:
    return any(isinstance(each, rs.Jump) and each.keyword == "break" and each.value for each in walk(node))
