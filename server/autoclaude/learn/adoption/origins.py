"""Reads the comments in which porters say where their Rust came from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from autoclaude.learn.adoption.csharp_side import Original

_FILE = re.compile(r"(?<![\w.%/\\-])([\w.%/\\-]*\w\.cs)\b(?:(?:#L|:)(\d{1,7}))?")
_CUE = re.compile(
    r"""(?i: C\#(?:'s)?:? | \.NET | \b(?:port(?:ed)?|adapted|translat(?:ed|ion)|converted|taken|based)\ (?:of|from|on)
           | \b(?:equivalent|corresponds?|counterpart)\ (?:of|to) | \b(?:mirrors|origin|original|originally|upstream):?
        )
        (?i:\s+(?:the|C\#|original|method|class|property|function|named|called)\b\#?:?)*
        \s+ [\[`'"]* (?P<name>[A-Z]\w*(?:<[\w, ]*>)?(?:(?:\.|::)[A-Z]\w*)*) (?:\((?P<parameters>[^()\n]*)\))?""",
    re.VERBOSE,
)
_QUALIFIED = re.compile(r"(?<![\w./])(?P<name>(?:[A-Z]\w*\.)+[A-Z]\w*)(?:\((?P<parameters>[^()\n]*)\))?")


@dataclass(frozen=True)
class Citation:
    """A C# name in a comment."""

    path: tuple[str, ...]
    parameters: str | None
    is_origin: bool
    """Whether the words before it say that the Rust came from there. Otherwise it may be a mere reference."""

    def names(self, original: Original) -> bool:
        qualified = re.sub(r"<[^<>]*>", "", original.member.type_name).split(".")
        qualified += [] if original.role == "type" else [original.name]
        # Porters abbreviate: `Neo.ApplicationEngine.Find` for `Neo.SmartContract.ApplicationEngine.Find`.
        return qualified[-min(len(self.path), 2) :] == list(self.path[-2:])

    def fits_overload(self, original: Original) -> bool | None:
        """None if it gives no parameters."""
        if not self.parameters:
            return None
        given = [set(re.findall(r"\w+", each)) for each in re.sub(r"<[^<>]*>", "", self.parameters).split(",")]
        own = [{each.name, *re.findall(r"\w+", each.type)} for each in original.parameters]
        return len(given) == len(own) and all(words & known for words, known in zip(given, own, strict=True))


def citations(comments: str) -> list[Citation]:
    comments = _FILE.sub("", comments)
    found = [(match, True) for match in _CUE.finditer(comments)]
    found += [(match, False) for match in _QUALIFIED.finditer(comments)]
    return [
        Citation(tuple(re.split(r"\.|::", re.sub(r"<.*>", "", match["name"]))), match["parameters"], is_origin)
        for match, is_origin in found
    ]


def is_origin_comment(line: str) -> bool:
    return bool(_FILE.search(line) or _CUE.search(line) or "C#" in line)


class CitedFiles:
    """Finds the C# files that comments name, by a path or an address that may begin anywhere."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for file in files:
            self._by_name[file.rpartition("/")[2].lower()].append(file)

    def within(self, comments: str) -> Iterator[tuple[str, int | None]]:
        """Each file, with the line if one is given."""
        for path, line in _FILE.findall(comments) if ".cs" in comments else ():
            parts = unquote(path).replace("\\", "/").lower().split("/")
            shared = {file: _shared_end(file.lower().split("/"), parts) for file in self._by_name.get(parts[-1], ())}
            yield from ((file, int(line) if line else None) for file in shared if shared[file] == max(shared.values()))


def _shared_end(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((at for at, (left, right) in enumerate(pairs) if left != right), len(pairs))
