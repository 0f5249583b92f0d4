"""The params of the server's own methods and commands."""

from dataclasses import MISSING, dataclass, fields
from typing import Any, Literal, TypeVar

from cattrs import BaseValidationError, Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

_T = TypeVar("_T")


@dataclass
class Anywhere:
    uri: str | None = None
    """Any file or folder of the workspace that is meant, where the client has several."""


@dataclass
class Accepted(Anywhere):
    members: list[str] | None = None


@dataclass
class Members:
    """By name, or else those that a range touches."""

    uri: str
    members: list[str] | None = None
    range: types.Range | None = None


@dataclass(kw_only=True)
class Marking(Members):
    state: Literal["ported", "skipped", "pending"]
    reason: str = ""


@dataclass
class Point:
    uri: str
    position: types.Position


@dataclass
class Pair:
    csharp: types.Location
    rust: types.Location


@dataclass
class Selected:
    textDocument: types.TextDocumentIdentifier
    range: types.Range


@dataclass
class Verdict:
    """On the suggestion for a range that has this Rust."""

    uri: str
    range: types.Range
    rust: str
    reason: str = ""
    at: types.Location | None = None


@dataclass
class Filling:
    uri: str
    range: types.Range
    rust: str


@dataclass(kw_only=True)
class Lesson(Anywhere):
    id: str


@dataclass(kw_only=True)
class Grading(Lesson):
    grade: str
    reason: str = ""


@dataclass(kw_only=True)
class Pausing(Anywhere):
    paused: bool


@dataclass(kw_only=True)
class Adopting(Anywhere):
    rust: str
    at: str | None = None


@dataclass
class Branch:
    parent: str | None = None


@dataclass
class OpenEditor:
    uri: str
    line: int
    character: int
    column: int | None = None
    visible: bool | None = None


@dataclass
class OpenEditors:
    editors: list[OpenEditor]
    active: str | None = None


def _exactly(value: Any, kind: type) -> Any:
    """cattrs would make text of null, and a number of text."""
    if type(value) is not kind:
        raise TypeError(f"not a {kind.__name__}")
    return value


_converter = Converter()
for _kind in (str, int, bool):
    _converter.register_structure_hook(_kind, _exactly)


def read(data: Any, shape: type[_T]) -> _T:
    try:
        return _converter.structure(_exactly({} if data is None else data, dict), shape)
    except (BaseValidationError, TypeError):
        names = (each.name + ("" if each.default is MISSING else "?") for each in fields(shape))  # type: ignore[arg-type]
        raise JsonRpcInvalidParams(f"Expected {{{', '.join(names)}}}.") from None
