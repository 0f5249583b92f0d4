"""C# as a tree of the expressions that could become holes, each with the Rust that it is expected to have."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product, zip_longest

from tree_sitter import Node

from autoclaude.csharp.binder.catalog import library_index
from autoclaude.csharp.binder.taught import is_tested_for_null
from autoclaude.csharp.types import UNKNOWN, Type
from autoclaude.errors import AutoClaudeError
from autoclaude.learn.reading import normalised, positional, read_code
from autoclaude.patterns.forms import essence, key_of
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import escape, screaming, snake
from autoclaude.rust.variables import free_variables
from autoclaude.syntax.parsing import Parsed
from autoclaude.translate.observing import Observation, Span

_FUNCTIONS = ("lambda_expression", "anonymous_method_expression", "query_expression")
_USES_A_MEMBER = (
    "invocation_expression",
    "member_access_expression",
    "object_creation_expression",
    "implicit_object_creation_expression",
    "element_access_expression",
)
_MOST_VALUES = 6
_OPERATIONS = ("binary_expression", "prefix_unary_expression")


@dataclass(frozen=True, eq=False)
class Term:
    parsed: Parsed
    node: Node
    observations: Mapping[Span, Observation]
    """Empty for C# that stands in no code base."""

    @property
    def text(self) -> str:
        return self.parsed.text(self.node)

    @property
    def seen(self) -> Observation | None:
        return self.observations.get(self.node.byte_range)

    @property
    def kind(self) -> str:
        """As an observation has it."""
        if self.seen:
            return self.seen.kind
        return "unknown" if not self.observations and self.uses_a_member else "language"

    @property
    def type(self) -> Type:
        return self.seen.type if self.seen else UNKNOWN

    @property
    def uses_a_member(self) -> bool:
        return self.node.type in _USES_A_MEMBER

    @property
    def is_literal(self) -> bool:
        node = self.node.children[1] if self.text[:1] == "-" and self.node.child_count == 2 else self.node
        return node.type.endswith("_literal")

    @property
    def operator(self) -> str:
        return self.node.children[1].type if self.node.type == "binary_expression" else ""

    @property
    def is_arithmetic(self) -> bool:
        """The language's own, on numbers."""
        is_operation = self.node.type in ("binary_expression", "conditional_expression")
        return is_operation and self.kind == "language" and self.type.kind == "primitive"

    @property
    def is_statement(self) -> bool:
        return self.node.parent is not None and self.node.parent.type == "expression_statement"

    @property
    def is_index(self) -> bool:
        """Of an array or a list."""
        listed = self.node.parent.parent if self.node.parent else None
        if listed is None or listed.type != "bracketed_argument_list" or listed.parent is None:
            return False
        indexed = self.observations.get(listed.parent.children[0].byte_range)
        return indexed is not None and (indexed.type.kind == "array" or indexed.type.name == "List")

    @property
    def is_tested_for_null(self) -> bool:
        return is_tested_for_null(self.node)

    @property
    def is_function(self) -> bool:
        return self.node.type in _FUNCTIONS

    @property
    def is_variable(self) -> bool:
        """A name for a value that differs from place to place."""
        if self.node.type != "identifier":
            return self.node.type in ("this", "declaration_expression")
        if self.seen and self.seen.kind == "declared":
            return self.seen.on_this
        return self.kind == "language" or not self.text[0].isupper()

    @property
    def is_open(self) -> bool:
        """The translator's own knowledge has no Rust for it."""
        is_initialiser = self.node.parent is not None and self.node.parent.type == "initializer_expression"
        is_a_part = is_initialiser and self.node.type == "assignment_expression"
        return self.kind in ("unknown", "taught") and not self.is_variable and not is_a_part

    @property
    def name(self) -> str:
        """Of the member that it uses."""
        node = self.node.children[0] if self.node.type == "assignment_expression" else self.node
        return key_of(self.parsed, node)

    @property
    def qualifier(self) -> str:
        """The type that its member is written with, if any."""
        access = self.node.children[0] if self.node.type == "invocation_expression" else self.node
        is_static = access.type == "member_access_expression" and self.receiver is None
        return key_of(self.parsed, access.children[0]) if is_static else ""

    @property
    def is_of_the_library(self) -> bool:
        return library_index().named(self.qualifier) is not None or any(
            library_index().overloads(owner, self.name) for owner in ("string", "List", "IEnumerable")
        )

    @cached_property
    def receiver(self) -> Term | None:
        access = self.node
        if access.type in ("invocation_expression", "assignment_expression"):
            access = essence(access.children[0])
        if access.type not in ("member_access_expression", "element_access_expression"):
            return None
        return next((each for each in self.children if each.node == essence(access.children[0])), None)

    @cached_property
    def children(self) -> list[Term]:
        """The nearest expressions inside it. A lambda has none, since a hole can only take it whole."""
        if self.is_function or self.is_literal or self.is_variable:
            return []
        return [Term(self.parsed, each, self.observations) for each in self._values_in(self.node)]

    def walk(self) -> Iterator[Term]:
        yield self
        for child in self.children:
            yield from child.walk()

    def _values_in(self, node: Node) -> Iterator[Node]:
        names = {*node.children_by_field_name("name"), *node.children_by_field_name("type")}
        for child in node.children:
            if child in names or not (child.is_named or child.type == "this") or child.type == "type_argument_list":
                continue
            child = essence(child)
            if self._is_value(child, node):
                yield child
            else:
                yield from self._values_in(child)

    def _is_value(self, node: Node, parent: Node) -> bool:
        is_first = essence(parent.children[0]) == node
        if node.type == "assignment_expression" and parent.type == "initializer_expression":
            return False
        if is_first and parent.type == "invocation_expression":
            return False
        if is_first and parent.type == "assignment_expression":
            return parent == self.node and node.type == "identifier" and self.kind == "language"
        if node.byte_range in self.observations and node.type != "interpolation":
            return True
        if node.type in ("identifier", "member_access_expression"):
            # `Log` in `Log.Info(x)` is taken for a type.
            is_qualifier = is_first and parent.type == "member_access_expression"
            return not (is_qualifier and re.fullmatch(r"[A-Z][\w.<>, ]*|string|int|char", self.parsed.text(node)))
        return node.type == "this" or (
            node.type.endswith(("_expression", "_literal")) and node.type != "initializer_expression"
        )

    @cached_property
    def codes(self) -> list[rs.Expr]:
        """The Rust that it may have."""
        formatted: list[rs.Expr] = [rs.Macro("format", each) for each in self.formats if len(each) > 1]
        if self.seen and self.seen.code is not None:
            return [normalised(self.seen.code), *formatted]
        return [] if self.observations and self.is_open else [*self._guesses(), *formatted]

    @cached_property
    def formats(self) -> list[tuple[rs.Expr, ...]]:
        """What a formatting macro may take for it: as the translator has it, or with each value as it is."""
        found = [positional(self.seen.text)] if self.seen and self.seen.text else []
        pieces = self._text_pieces()
        if pieces != [self] and len(pieces) <= 2 * _MOST_VALUES:
            values = [each.codes[:2] for each in pieces if isinstance(each, Term)]
            literal = rs.Lit('"' + "".join(each if isinstance(each, str) else "{}" for each in pieces) + '"')
            found += [(literal, *each) for each in product(*values)]
        return found

    def _text_pieces(self) -> list[str | Term]:
        kind = self.node.type
        if kind == "string_literal":
            return [self.text[1:-1].replace("{", "{{").replace("}", "}}")]
        if kind == "binary_expression" and self.node.children[1].type == "+" and len(self.children) == 2:
            left, right = (each._text_pieces() for each in self.children)
            if any(isinstance(each, str) for each in (*left, *right)):
                return [*left, *right]
        slots = [each for each in self.node.children if each.type == "interpolation"]
        if (
            self.text.startswith('$"')
            and len(slots) == len(self.children)
            and all(each.child_count == 3 for each in slots)
        ):
            edges = [
                self.node.start_byte + 2,
                *(at for each in slots for at in each.byte_range),
                self.node.end_byte - 1,
            ]
            texts = [self.parsed.between(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
            return [piece for pair in zip_longest(texts, self.children, fillvalue="") for piece in pair]
        return [self]

    def _guesses(self) -> list[rs.Expr]:
        """From its spelling alone."""
        kind, parts = self.node.type, [each.codes for each in self.children]
        if kind == "this":
            return [rs.Name("self")]
        if self.is_literal:
            return self._literal()
        if kind in ("identifier", "declaration_expression"):
            written = self.text.split()[-1].removeprefix("@")
            name = escape(snake(written).lstrip("_") or "_")
            found: list[rs.Expr] = [rs.Field(rs.Name("self"), name), rs.Name(name), rs.Name(written)]
            return found if self.is_variable else [*found, rs.Name(screaming(written))]
        if kind == "member_access_expression" and self.receiver:
            return [rs.Field(each, escape(snake(self.name))) for each in self.receiver.codes]
        if kind == "element_access_expression" and len(parts) == 2:
            return [rs.Index(whole, index) for whole in parts[0] for index in parts[1]]
        if kind in _OPERATIONS and all(parts) and len(parts) == self.node.child_count - 1:
            operator = next(each.type for each in self.node.children if not each.is_named)
            if len(parts) == 1:
                return [rs.Unary(operator, each) for each in parts[0]]
            return [rs.Binary(left, operator, right) for left in parts[0][:3] for right in parts[1][:3]]
        return []

    def _literal(self) -> list[rs.Expr]:
        text = self.text if self.text.startswith(("0x", '"', "'")) else re.sub(r"(?<=\d)[a-zA-Z]+$", "", self.text)
        with suppress(AutoClaudeError):
            return [] if text == "null" else [read_code(text)]
        return []

    @cached_property
    def variables(self) -> set[str]:
        """The Rust variables that its code may name."""
        own = {name for code in self.codes for name in free_variables(code)}
        return own.union(*(child.variables for child in self.children))


def term_at(parsed: Parsed, start: int, end: int, observations: Mapping[Span, Observation]) -> Term | None:
    """The expression there, or that of the statement there if it is nothing more."""
    node = parsed.root.descendant_for_byte_range(start, end) if 0 <= start < end else None
    if node is None or node.byte_range != (start, end):
        return None
    if node.type in ("expression_statement", "arrow_expression_clause"):
        node = node.named_children[0]
    return Term(parsed, essence(node), observations)
