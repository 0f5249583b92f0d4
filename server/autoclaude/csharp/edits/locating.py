"""Finds the function whose body holds an edit, or that the edit touches no declaration."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autoclaude.csharp.symbols import Declaration, Method
from autoclaude.syntax.edits import Edit, Shift
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import Parsed

_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif|define|undef)", re.MULTILINE)
_WITH_OWN_BODY = ("method", "getter", "setter", "operator", "conversion", "constructor")


@dataclass(frozen=True)
class Located:
    shift: Shift
    method: Method | None = None


def locate(declarations: Sequence[Declaration], old: Parsed, new: Parsed) -> Located | None:
    """The declarations are those of the old file. None if the edit is of any other kind."""
    before, after = members(old), members(new)
    if old.errors or new.errors or old.defines != new.defines or [m.name for m in before] != [m.name for m in after]:
        return None
    if any(member.kind == "statements" for member in before):
        return None
    edit = Edit.between(old.source, new.source)
    code_end = max((child.end_byte for child in old.root.children), default=0)
    if old.source == new.source or (
        0 <= old.source.find(b"\n", code_end) < edit.start
        and code_end == max((child.end_byte for child in new.root.children), default=0)
        and old.left_out == new.left_out
    ):
        return Located(Shift.at(len(old.source) + 1, old.source, new.source))
    method = next((each for each in declarations if isinstance(each, Method) and _holds(each, edit)), None)
    if method is None:
        return None
    shift = Shift.at(method.end - 1, old.source, new.source)
    texts = (old.source[method.start : method.end], new.source[method.start : method.end + shift.by])
    # A line that the function shares with other code would move for only one of them.
    is_shared = old.source[old.source.rfind(b"\n", 0, method.end) + 1 : method.start].strip()
    if any(map(_CONDITIONAL.search, texts)) or (shift.by_lines and is_shared):
        return None
    return Located(shift, method)


def _holds(method: Method, edit: Edit) -> bool:
    is_plain = method.kind in _WITH_OWN_BODY and not method.synthesized
    return is_plain and method.body is not None and method.body.start <= edit.start and edit.old_end < method.end
