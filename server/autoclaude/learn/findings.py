"""A lesson that an example shows, before it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Finding:
    kind: Literal["pattern", "type", "name"]
    csharp: str
    rust: str
    example_csharp: str
    example_rust: str
    fillings: Mapping[str, str] = field(default_factory=dict)
    """The C# that each hole stood for."""
    signature: Mapping[str, Any] = field(default_factory=dict)
    """As `Pattern.signature` has it."""
    corrects: str = ""
    """The lesson that had made the Rust which was edited."""
    replay: str = ""
    """As `Example.replay` has it."""
