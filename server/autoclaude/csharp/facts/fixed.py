"""What Rust that a person wrote leaves the analyses no choice about."""

from dataclasses import dataclass, field
from typing import Literal

from autoclaude.csharp.symbols import Field, Method, TypeSymbol, Variable

Slot = Variable | Field | Method


@dataclass
class Fixed:
    """Whatever is not listed is decided as usual. A method stands for its result."""

    optional: dict[Slot, bool] = field(default_factory=dict)
    integers: dict[Slot, str] = field(default_factory=dict)
    plain: set[Slot] = field(default_factory=set)
    """Their collections are not behind `Rc`."""
    ordered: dict[Slot, bool] = field(default_factory=dict)
    """Whether their map or set keeps the order of insertion."""
    modes: dict[Variable, Literal["own", "ref", "mut"]] = field(default_factory=dict)
    changes_receiver: dict[Method, bool] = field(default_factory=dict)
    fallible: dict[Method, bool] = field(default_factory=dict)
    cells: dict[Field, bool] = field(default_factory=dict)
    styles: dict[TypeSymbol, Literal["struct", "trait", "enum"]] = field(default_factory=dict)
    shared: dict[TypeSymbol, bool] = field(default_factory=dict)
    copy: dict[TypeSymbol, bool] = field(default_factory=dict)
    flags: dict[TypeSymbol, bool] = field(default_factory=dict)
