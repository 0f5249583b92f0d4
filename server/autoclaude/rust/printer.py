"""Prints a Rust tree, and records which text each marked node became."""

from collections.abc import Sequence
from dataclasses import dataclass

from autoclaude.rust import tree as rs
from autoclaude.rust.comments import comment_lines
from autoclaude.rust.precedence import (
    BLOCK_LIKE,
    CONDITION,
    FREE,
    STATEMENT,
    Level,
    Position,
    needs_parentheses,
    needs_semicolon,
    operand_levels,
)
from autoclaude.rust.tokens import INDENT, indent, tokenize

Origin = tuple[int, int, rs.Source]

_ITEMS = (rs.Function, rs.Constant, rs.Group, rs.Verbatim)


@dataclass(frozen=True)
class Printed:
    text: str
    origins: tuple[Origin, ...] = ()
    """Ranges of characters, outer ones first."""


def show(node: rs.Node) -> str:
    return print_node(node).text


def print_node(node: rs.Node) -> Printed:
    printer = _Printer()
    printer.node(node)
    return printer.result()


def print_fragment(statements: Sequence[rs.Node], tail: rs.Expr | None) -> Printed:
    """The inside of a block."""
    printer = _Printer()
    printer.lines(statements, tail)
    return printer.result()


def else_if(otherwise: rs.Block) -> rs.If | None:
    """The `if` that the block consists of, where its braces can go."""
    match otherwise:
        case rs.Block((), rs.If() as inner, ""):
            return inner
        case rs.Block((rs.If() as inner,), None, "") if not needs_semicolon(inner):
            return inner
    return None


def _fits_a_line(block: rs.Block | None) -> bool:
    return block is not None and not block.statements and not isinstance(block.tail, BLOCK_LIKE)


def _is_labelled(node: rs.Expr) -> bool:
    if isinstance(node, rs.Block):
        return node.prefix.startswith("'")
    return isinstance(node, rs.While | rs.For) and node.label is not None


class _Printer:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._depth = 0
        self._origins: list[Origin] = []

    def result(self) -> Printed:
        # A node is marked after its children, and comes first even where a child has the same range.
        ordered = self._origins[::-1]
        ordered.sort(key=lambda origin: (origin[0], -origin[1]))
        return Printed("".join(self._parts), tuple(ordered))

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)

    def _text(self, text: str) -> None:
        """Text from the tree, which may have several lines and end in a comment."""
        if "\n" in text:
            text = indent(text.strip(), self._depth).lstrip()
        self._write(text)

    def _open_text(self, text: str) -> None:
        """Text that code follows on the same line."""
        self._text(text)
        if "//" in text and tokenize(text)[-1].text.startswith("//"):
            self._new_line()

    def _new_line(self) -> None:
        if self._length:
            self._write("\n" + INDENT * self._depth)

    def _mark(self, node: rs.Node, start: int) -> None:
        if node.source is not None and start < self._length:
            self._origins.append((start, self._length, node.source))

    def node(self, node: rs.Node) -> None:
        if isinstance(node, rs.Expr):
            self._expression(node)
            return
        start = self._length
        match node:
            case rs.Let():
                self._let(node)
            case rs.Comment():
                self._comment(node, documents=True)
            case rs.Function():
                self._open_text(node.header)
                if node.body is None:
                    self._write(";")
                else:
                    self._write(" ")
                    self._braces(node.body)
            case rs.Constant():
                self._open_text(node.header)
                self._write(" = ")
                self._expression(node.value)
                self._write(";")
            case rs.Group():
                self._open_text(node.header)
                self._write(" ")
                self._braces(rs.Block(node.items))
            case rs.Verbatim():
                self._text(node.text)
            case rs.Arm():
                self._arm(node)
            case rs.FieldValue():
                if node.value != rs.Name(node.name):
                    self._write(f"{node.name}: ")
                self._expression(node.value)
            case _:
                raise TypeError(f"cannot print {node!r}")
        self._mark(node, start)

    def _let(self, node: rs.Let) -> None:
        self._write(f"let {node.pattern}: {node.type}" if node.type else f"let {node.pattern}")
        if node.value is not None:
            self._write(" = ")
            self._expression(node.value, Position(Level.COMPARE, "else") if node.otherwise else FREE)
        if node.otherwise is not None:
            self._write(" else ")
            self._braces(node.otherwise, inline=True)
        self._write(";")

    def _comment(self, node: rs.Comment, documents: bool) -> None:
        for index, line in enumerate(comment_lines(node.text, documents) if node.text.strip() else ()):
            if index:
                self._new_line()
            self._write(line)

    def _arm(self, arm: rs.Arm) -> None:
        self._text(arm.pattern)
        if arm.guard is not None:
            self._write(" if ")
            self._expression(arm.guard)
        self._write(" => ")
        self._expression(arm.body, STATEMENT)
        if not isinstance(arm.body, rs.Block) or arm.body.prefix:
            self._write(",")

    def lines(self, statements: Sequence[rs.Node], tail: rs.Expr | None) -> None:
        previous: rs.Node | None = None
        wants_blank = False
        for index, node in enumerate([*statements, tail] if tail else statements):
            if isinstance(node, rs.Comment) and not node.text.strip():
                wants_blank = True
                continue
            trails = isinstance(node, rs.Comment) and node.trailing
            if trails and previous is not None and not wants_blank and not isinstance(previous, rs.Comment):
                self._write(" ")
            else:
                if previous is not None and (wants_blank or isinstance(previous, rs.Function | rs.Group)):
                    self._write("\n")
                self._new_line()
            if isinstance(node, rs.Comment):
                start = self._length
                following = next((each for each in statements[index:] if not isinstance(each, rs.Comment)), None)
                self._comment(node, documents=not trails and isinstance(following, _ITEMS))
                self._mark(node, start)
            elif isinstance(node, rs.Expr):
                self._expression(node, STATEMENT)
                if index < len(statements) and needs_semicolon(node):
                    self._write(";")
            else:
                self.node(node)
            previous, wants_blank = node, False

    def _braces(self, block: rs.Block, inline: bool = False) -> None:
        start = self._length
        self._write(f"{block.prefix} {{" if block.prefix else "{")
        if inline and block.tail is not None and _fits_a_line(block):
            self._write(" ")
            self._expression(block.tail, STATEMENT)
            self._write(" ")
        else:
            opened = self._length
            self._depth += 1
            self.lines(block.statements, block.tail)
            self._depth -= 1
            if self._length > opened:
                self._new_line()
        self._write("}")
        self._mark(block, start)

    def _body(self, block: rs.Block, inline: bool = False) -> None:
        """The block of an `if`, a loop or a closure, which can have no label of its own."""
        self._braces(rs.Block((), block) if block.prefix else block, inline)

    def _list(self, opener: str, items: Sequence[rs.Node], closer: str) -> None:
        self._write(opener)
        for index, item in enumerate(items):
            if index:
                self._write(", ")
            self.node(item)
        self._write(closer)

    def _expression(self, node: rs.Expr, position: Position = FREE) -> None:
        if needs_parentheses(node, position):
            self._list("(", (node,), ")")
        elif isinstance(node, rs.Block):
            self._braces(node, inline=not position.starts_statement)
        else:
            start = self._length
            self._bare(node, position)
            self._mark(node, start)

    def _bare(self, node: rs.Expr, position: Position) -> None:
        match node:
            case rs.Name():
                self._open_text(node.text)
            case rs.Lit():
                self._write(node.text)
            case rs.Hole():
                self._write(("$$$" if node.many else "$") + node.name)
            case rs.MethodCall():
                self._expression(node.receiver, position.left(Level.POSTFIX, "."))
                self._list(f".{node.name}(", node.arguments, ")")
            case rs.Call():
                self._expression(node.function, position.left(Level.POSTFIX, "("))
                self._list("(", node.arguments, ")")
            case rs.Field():
                self._expression(node.receiver, position.left(Level.POSTFIX, "."))
                self._write(f".{node.name}")
            case rs.Index():
                self._expression(node.receiver, position.left(Level.POSTFIX, "["))
                self._list("[", (node.index,), "]")
            case rs.Try():
                self._expression(node.operand, position.left(Level.POSTFIX, "?"))
                self._write("?")
            case rs.Macro("vec", (rs.Array() | rs.Repeat() as items,)):
                self._write("vec!")
                self._expression(items)
            case rs.Macro("vec", ()):
                self._write("vec![]")
            case rs.Macro():
                self._list(f"{node.name}!(", node.arguments, ")")
            case rs.Tuple():
                self._list("(", node.items, ",)" if len(node.items) == 1 else ")")
            case rs.Array():
                self._list("[", node.items, "]")
            case rs.Repeat():
                self._list("[", (node.item,), "; ")
                self._list("", (node.count,), "]")
            case rs.Struct():
                self._struct(node)
            case rs.If() | rs.Match() | rs.While() | rs.For():
                self._control(node, position)
            case _:
                self._operation(node, position)

    def _operation(self, node: rs.Expr, position: Position) -> None:
        match node:
            case rs.Binary():
                left, right = operand_levels(node)
                self._expression(node.left, position.left(left, node.operator))
                self._write(f" {node.operator} ")
                self._expression(node.right, position.right(right))
            case rs.Unary("-", rs.Unary("-")):
                self._list("-(", (node.operand,), ")")
            case rs.Unary():
                self._write("&mut " if node.operator == "&mut" else node.operator)
                self._expression(node.operand, position.right(Level.PREFIX))
            case rs.Assign():
                self._expression(node.target, position.left(Level.OR, node.operator))
                self._write(f" {node.operator} ")
                self._expression(node.value, position.right(Level.ASSIGN))
            case rs.Cast():
                self._expression(node.operand, position.left(Level.CAST, "as"))
                self._write(f" as {node.type}")
            case rs.Range():
                if node.low is not None:
                    self._expression(node.low, position.left(Level.OR, ".."))
                self._write("..=" if node.inclusive else "..")
                if position.in_condition and isinstance(node.high, rs.Block):
                    self._list("(", (node.high,), ")")
                elif node.high is not None:
                    self._expression(node.high, position.right(Level.OR))
            case rs.Matches():
                self._write(f"let {node.pattern} = ")
                self._expression(node.value, position.right(Level.COMPARE))
            case rs.Closure():
                self._write(f"{'move ' if node.move else ''}|{', '.join(node.parameters)}| ")
                if node.result is None:
                    self._expression(node.body, position.right(Level.ANY))
                else:
                    self._write(f"-> {node.result} ")
                    self._body(node.body if isinstance(node.body, rs.Block) else rs.Block((), node.body), inline=True)
            case rs.Jump():
                self._write(f"{node.keyword} {node.label}" if node.label else node.keyword)
                if node.value is not None and node.keyword == "break" and not node.label and _is_labelled(node.value):
                    self._list(" (", (node.value,), ")")
                elif node.value is not None:
                    self._write(" ")
                    self._expression(node.value, position.right(Level.ANY))
            case _:
                raise TypeError(f"cannot print {node!r}")

    def _struct(self, node: rs.Struct) -> None:
        if not node.fields and node.base is None:
            self._write(f"{node.path} {{}}")
            return
        self._list(f"{node.path} {{ ", node.fields, "")
        if node.base is not None:
            self._list(", .." if node.fields else "..", (node.base,), "")
        self._write(" }")

    def _control(self, node: rs.If | rs.Match | rs.While | rs.For, position: Position) -> None:
        if isinstance(node, rs.If):
            self._if(node, not position.starts_statement and _fits_a_line(node.then) and _fits_a_line(node.otherwise))
        elif isinstance(node, rs.Match):
            self._head("match ", node.subject)
            self._write("{")
            self._depth += 1
            for arm in node.arms:
                self._new_line()
                self.node(arm)
            self._depth -= 1
            if node.arms:
                self._new_line()
            self._write("}")
        else:
            if node.label:
                self._write(f"{node.label}: ")
            if isinstance(node, rs.For):
                self._head(f"for {node.pattern} in ", node.items)
            elif node.condition is not None:
                self._head("while ", node.condition)
            else:
                self._write("loop ")
            self._body(node.body)

    def _head(self, keyword: str, subject: rs.Expr) -> None:
        self._write(keyword)
        self._expression(subject, CONDITION)
        self._write(" ")

    def _if(self, node: rs.If, inline: bool) -> None:
        """A loop, since chains of `else if` run to hundreds."""
        chained = []
        while True:
            self._head("if ", node.condition)
            self._body(node.then, inline)
            if node.otherwise is None:
                break
            self._write(" else ")
            following = else_if(node.otherwise)
            if following is None:
                self._body(node.otherwise, inline)
                break
            node = following
            chained.append((node, self._length))
        for link, start in chained:
            self._mark(link, start)
