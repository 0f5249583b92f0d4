"""Reads the Rust of a catalogue entry or a lesson into a tree with holes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tree_sitter import Node as Syntax

from autoclaude.errors import AutoClaudeError
from autoclaude.rust import tree as rs
from autoclaude.rust.formats import FORMAT_POSITION
from autoclaude.rust.tokens import code_tokens, partners, text_at
from autoclaude.syntax.trees import child_of_kind, rust_tree

MAX_LENGTH = 20_000
MAX_DEPTH = 120
"""Levels of the syntax tree. Reading this many fits in Python's default recursion limit."""

_COMMENTS = ("line_comment", "block_comment")
_PATHS = ("identifier", "self", "scoped_identifier", "generic_function", "_")
_PREFIXED_BLOCKS = ("async_block", "const_block", "unsafe_block")
_JUMPS = ("return_expression", "yield_expression", "continue_expression")


class _Unreadable(Exception):
    """Its message says what is wrong with the template."""


@lru_cache(maxsize=8192)
def parse_template(text: str) -> rs.Expr:
    """One expression, or statements, which make a `Block`."""
    try:
        if len(text) > MAX_LENGTH:
            raise _Unreadable(f"is longer than {MAX_LENGTH:,} characters")
        if not code_tokens(text):
            raise _Unreadable("is empty")
        return _expression(text) or _statements(text)
    except (_Unreadable, UnicodeEncodeError) as error:
        reason = "is not valid Unicode" if isinstance(error, UnicodeEncodeError) else error
        quoted = text if len(text) <= 200 else text[:200] + "…"
        raise AutoClaudeError(
            f"The Rust `{quoted.encode(errors='replace').decode()}` {reason}. "
            "Write one expression or a few statements, with `$name` for each hole."
        ) from None


def _parse_body(text: str) -> tuple["_Reader", Syntax] | None:
    """The text as a function's body, if it is one."""
    source = f"fn f() {{\n{text}\n}}"
    root = rust_tree(_masked(source).encode())
    if root.has_error or root.child_count != 1:
        return None
    _check_depth(root)
    return _Reader(source.encode()), _field(root.children[0], "body")


def _check_depth(root: Syntax) -> None:
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise _Unreadable(f"is nested too deeply: the limit is {MAX_DEPTH} levels")
        # A macro's arguments are parsed again, which takes more frames than any other level.
        pending += [(child, depth + (3 if child.type == "token_tree" else 1)) for child in node.named_children]


def _masked(source: str) -> str:
    """What the grammar reads correctly, at the same offsets. Texts are then taken from the source."""
    masked = list(source)
    tokens = code_tokens(source)
    for index, token in enumerate(tokens):
        if token.kind == "hole":
            masked[token.start : token.end] = token.text.replace("$", "_")
        elif token.text == "..=" and text_at(tokens, index - 1) in ("[", "(", ",", "="):
            # It would read an assignment to `..`.
            masked[token.end - 1] = " "
        elif token.text == "break":
            # It would read `break -1` as a subtraction.
            masked[token.start : token.end] = "yield"
        elif token.kind == "lifetime" and text_at(tokens, index - 1) == "break":
            masked[token.start : token.end] = [" " * len(each.encode()) for each in token.text]
    return "".join(masked)


def _expression(text: str) -> rs.Expr | None:
    match _parse_body(f"let _ = {text}\n;"):
        case reader, body if len(_parts(body)) == 1 and not _parts(body)[0].child_by_field_name("alternative"):
            return reader.expression(_field(_parts(body)[0], "value"))
    return None


def _statements(text: str) -> rs.Block:
    parsed = _parse_body(text)
    if parsed is None:
        raise _Unreadable("does not parse")
    reader, body = parsed
    return reader.block(body)


def _arguments(text: str) -> tuple[rs.Expr, ...] | None:
    match _expression(f"f({text}\n)"):
        case rs.Call(rs.Name("f"), arguments):
            return arguments
    return None


def _macro(name: str, inside: str) -> rs.Macro:
    """tree-sitter leaves a macro's arguments as flat tokens, so they are parsed again."""
    arguments: tuple[rs.Expr, ...] | None
    if name == "vec":
        items = _expression(f"[{inside}\n]")
        arguments = None if items is None else (items,)
    elif name in FORMAT_POSITION or name == "dbg":
        arguments = _arguments(inside)
    elif name == "matches":
        splits = ((_expression(inside[:comma]), inside[comma + 1 :].strip()) for comma in _commas(inside))
        arguments = next(((subject, rs.Name(rest)) for subject, rest in splits if subject and rest), None)
    else:
        arguments = _unknown_arguments(inside)
    if arguments is None:
        raise _Unreadable(f"gives `{name}!` arguments that do not parse")
    return rs.Macro(name, arguments)


def _unknown_arguments(inside: str) -> tuple[rs.Expr, ...]:
    """They stay text, except the expressions that have holes to fill."""
    if not _has_hole(inside):
        return (rs.Name(inside.strip()),) if inside.strip() else ()
    edges = [-1, *_commas(inside), len(inside)]
    pieces = [inside[edges[index] + 1 : edges[index + 1]].strip() for index in range(len(edges) - 1)]
    return tuple((_expression(piece) if _has_hole(piece) else None) or rs.Name(piece) for piece in pieces if piece)


def _has_hole(text: str) -> bool:
    return any(token.kind == "hole" for token in code_tokens(text))


def _commas(text: str) -> Iterator[int]:
    """The offsets of those outside all brackets."""
    tokens = code_tokens(text)
    pairs = partners(tokens)
    index = 0
    while index < len(tokens):
        if tokens[index].text == ",":
            yield tokens[index].start
        index = max(pairs.get(index, index), index) + 1


def _field(node: Syntax, name: str) -> Syntax:
    child = node.child_by_field_name(name)
    if child is None:
        raise _Unreadable("does not parse")
    return child


def _parts(node: Syntax) -> list[Syntax]:
    return [child for child in node.named_children if child.type not in (*_COMMENTS, "label")]


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source

    def _between(self, start: int, end: int) -> str:
        return self._source[start:end].decode().strip()

    def _text(self, node: Syntax) -> str:
        return self._between(node.start_byte, node.end_byte)

    def _optional_text(self, node: Syntax | None) -> str | None:
        return None if node is None else self._text(node)

    def _at(self, node: Syntax, name: str) -> rs.Expr:
        return self.expression(_field(node, name))

    def _optional(self, node: Syntax | None) -> rs.Expr | None:
        return None if node is None else self.expression(node)

    def _all(self, node: Syntax) -> tuple[rs.Expr, ...]:
        return tuple(self.expression(child) for child in _parts(node))

    def expression(self, node: Syntax) -> rs.Expr:
        kind = node.type
        if kind in _PATHS:
            text = self._text(node)
            is_hole = kind == "identifier" and text.startswith("$") and text.lstrip("$").isidentifier()
            return rs.Hole(text.lstrip("$"), text.startswith("$$$")) if is_hole else rs.Name(text)
        if kind.endswith("_literal"):
            return rs.Lit(self._text(node))
        match kind:
            case "parenthesized_expression":
                return self._all(node)[0]
            case "call_expression":
                return self._call(node)
            case "macro_invocation":
                return _macro(self._text(_field(node, "macro")), self._text(node.children[-1])[1:-1])
            case "field_expression":
                return rs.Field(self._at(node, "value"), self._text(_field(node, "field")))
            case "await_expression":
                return rs.Field(self._all(node)[0], "await")
            case "index_expression":
                return rs.Index(*self._all(node))
            case "try_expression":
                return rs.Try(self._all(node)[0])
            case "unit_expression" | "tuple_expression":
                return rs.Tuple(self._all(node))
            case "array_expression":
                return rs.Repeat(*self._all(node)) if child_of_kind(node, ";") else rs.Array(self._all(node))
            case "struct_expression":
                return self._struct(node)
            case "closure_expression":
                return self._closure(node)
        return self._operation(node) or self._control(node)

    def _operation(self, node: Syntax) -> rs.Expr | None:
        match node.type:
            case "unary_expression":
                return rs.Unary(node.children[0].type, self._all(node)[0])
            case "reference_expression" if not child_of_kind(node, "raw"):
                return rs.Unary("&mut" if child_of_kind(node, "mutable_specifier") else "&", self._at(node, "value"))
            case "binary_expression":
                return rs.Binary(self._at(node, "left"), _field(node, "operator").type, self._at(node, "right"))
            case "assignment_expression":
                return rs.Assign(self._at(node, "left"), self._at(node, "right"))
            case "compound_assignment_expr":
                return rs.Assign(self._at(node, "left"), self._at(node, "right"), _field(node, "operator").type)
            case "type_cast_expression":
                return rs.Cast(self._at(node, "value"), self._text(_field(node, "type")))
            case "range_expression":
                dots = next(child for child in node.children if not child.is_named)
                low = next((part for part in _parts(node) if part.start_byte < dots.start_byte), None)
                high = next((part for part in _parts(node) if part.start_byte > dots.start_byte), None)
                return rs.Range(
                    self._optional(low),
                    self._optional(high),
                    self._between(dots.start_byte, dots.start_byte + 3) in ("..=", "..."),
                )
            case "let_condition":
                return rs.Matches(self._text(_field(node, "pattern")), self._at(node, "value"))
            case "let_chain":
                chain, *rest = self._all(node)
                for link in rest:
                    chain = rs.Binary(chain, "&&", link)
                return chain
        return None

    def _control(self, node: Syntax) -> rs.Expr:
        label = self._optional_text(child_of_kind(node, "label"))
        match node.type:
            case "block":
                return self.block(node)
            case kind if kind in _PREFIXED_BLOCKS:
                inner = node.children[-1]
                return replace(self.block(inner), prefix=self._between(node.start_byte, inner.start_byte))
            case "if_expression":
                clause = node.child_by_field_name("alternative")
                otherwise = None if clause is None else self._all(clause)[0]
                if not isinstance(otherwise, rs.Block | None):
                    otherwise = rs.Block((), otherwise)
                return rs.If(self._at(node, "condition"), self.block(_field(node, "consequence")), otherwise)
            case "match_expression":
                return rs.Match(self._at(node, "value"), tuple(map(self._arm, _parts(_field(node, "body")))))
            case "while_expression" | "loop_expression":
                condition = self._optional(node.child_by_field_name("condition"))
                return rs.While(condition, self.block(_field(node, "body")), label)
            case "for_expression":
                pattern = self._text(_field(node, "pattern"))
                return rs.For(pattern, self._at(node, "value"), self.block(_field(node, "body")), label)
            case kind if kind in _JUMPS:
                keyword, after, *_ = code_tokens(self._between(node.start_byte, len(self._source)))
                label = after.text if after.kind == "lifetime" else None
                return rs.Jump(keyword.text, next(iter(self._all(node)), None), label)
        raise _Unreadable(f"uses `{self._text(node)}`, which a template cannot hold")

    def _call(self, node: Syntax) -> rs.Expr:
        function = _field(node, "function")
        arguments = self._all(_field(node, "arguments"))
        callee = _field(function, "function") if function.type == "generic_function" else function
        if callee.type != "field_expression":
            return rs.Call(self.expression(function), arguments)
        name = self._between(_field(callee, "field").start_byte, function.end_byte)
        return rs.MethodCall(self._at(callee, "value"), name, arguments)

    def _struct(self, node: Syntax) -> rs.Struct:
        fields = []
        base = None
        for part in _parts(_field(node, "body")):
            value = self.expression(_parts(part)[-1])
            if part.type == "base_field_initializer":
                base = value
            else:
                fields.append(rs.FieldValue(self._text(part.child_by_field_name("field") or part), value))
        return rs.Struct(self._text(_field(node, "name")), tuple(fields), base)

    def _closure(self, node: Syntax) -> rs.Closure:
        if child_of_kind(node, "async") or child_of_kind(node, "static"):
            raise _Unreadable("has an async closure, which a template cannot hold")
        inside = _field(node, "parameters").children[1:-1]
        parameters = tuple(self._text(each) for each in inside if each.type not in (",", *_COMMENTS))
        result = self._optional_text(node.child_by_field_name("return_type"))
        return rs.Closure(parameters, self._at(node, "body"), child_of_kind(node, "move") is not None, result)

    def _arm(self, node: Syntax) -> rs.Arm:
        pattern = _field(node, "pattern")
        guard = self._optional(pattern.child_by_field_name("condition"))
        return rs.Arm(self._text(pattern.children[0]), guard, self._at(node, "value"))

    def block(self, node: Syntax) -> rs.Block:
        statements: list[rs.Node] = []
        open_ended = None
        for child in node.named_children:
            if child.type in _COMMENTS:
                statements.append(rs.Comment(self._text(child)))
            elif child.type != "label":
                statement = self._statement(child)
                if statement is not None:
                    statements.append(statement)
                ends_open = isinstance(statement, rs.Expr) and child.children[-1:] != [child_of_kind(child, ";")]
                open_ended = len(statements) - 1 if ends_open else None
        tail = None if open_ended is None else statements.pop(open_ended)
        assert isinstance(tail, rs.Expr | None)
        label = child_of_kind(node, "label")
        return rs.Block(tuple(statements), tail, f"{self._text(label)}:" if label else "")

    def _statement(self, node: Syntax) -> rs.Node | None:
        match node.type:
            case "empty_statement":
                return None
            case "expression_statement":
                return self._all(node)[0]
            case "let_declaration":
                otherwise = node.child_by_field_name("alternative")
                return rs.Let(
                    self._between(node.children[0].end_byte, _field(node, "pattern").end_byte),
                    self._optional(node.child_by_field_name("value")),
                    self._optional_text(node.child_by_field_name("type")),
                    None if otherwise is None else self.block(otherwise),
                )
            case "function_item":
                body = _field(node, "body")
                return rs.Function(self._between(node.start_byte, body.start_byte), self.block(body))
            case kind if kind.endswith(("_item", "_declaration", "_definition")):
                return rs.Verbatim(self._text(node))
        return self.expression(node)
