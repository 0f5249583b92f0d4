"""Shortens the full paths in printed Rust, and says what must be imported for that."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from autoclaude.rust.crates import package_name
from autoclaude.rust.printer import Printed
from autoclaude.rust.support import trait_for_method
from autoclaude.rust.tokens import Token, code_tokens, text_at

_STANDARD = ("std", "core", "alloc")
_PRIMITIVES = frozenset(
    ("bool", "char", "str", "f32", "f64", "isize", "usize", *(f"{s}{b}" for s in "iu" for b in (8, 16, 32, 64, 128)))
)
_PRELUDE = {
    name: f"std::{module}::{name}"
    for module, names in {
        "borrow": "ToOwned",
        "boxed": "Box",
        "clone": "Clone",
        "cmp": "Eq Ord PartialEq PartialOrd",
        "convert": "AsMut AsRef From Into TryFrom TryInto",
        "default": "Default",
        "future": "Future IntoFuture",
        "iter": "DoubleEndedIterator ExactSizeIterator Extend FromIterator IntoIterator Iterator",
        "marker": "Copy Send Sized Sync Unpin",
        "ops": "AsyncFn AsyncFnMut AsyncFnOnce Drop Fn FnMut FnOnce",
        "option": "Option",
        "option::Option": "None Some",
        "result": "Result",
        "result::Result": "Err Ok",
        "string": "String ToString",
        "vec": "Vec",
    }.items()
    for name in names.split()
}
_RESERVED = _PRIMITIVES | {*_STANDARD, "dotnet"}
# A path that starts with one of these is relative already, or names a lint.
_NOT_CRATES = _PRIMITIVES | {"self", "super", "clippy", "rustfmt", "cmp", "fmt", "io", "iter", "mem", "ops", "thread"}
# Their types are known by the module's name: `fmt::Result`, `io::Error`.
_NAMED_WITH_MODULE = ("fmt", "io")
# `consts::PI` says too little, and importing `Borrow` would hide `RefCell::borrow`.
_NEVER_SHORT = frozenset(("consts", "Borrow", "BorrowMut"))
_DECLARES_TYPE = ("struct", "enum", "trait", "type", "union", "mod")


@dataclass(frozen=True)
class _Path:
    """A path in a text, and the segment that it could start with instead."""

    segments: tuple[Token, ...]
    keep: int
    target: str
    """What the kept segment names, in full."""

    @property
    def short(self) -> str:
        return self.segments[self.keep].text

    @property
    def home(self) -> str:
        return self.target.rpartition("::")[0]


@dataclass
class Code:
    """The texts of one piece. `shorten` rewrites them, and fills in what they need."""

    texts: list[Printed]
    module: str
    taken: frozenset[str]
    uses: set[str] = field(default_factory=set)
    crates: set[str] = field(default_factory=set)
    claims: set[object] = field(default_factory=set)
    """All of it that bears on how other pieces are shortened."""


@dataclass
class Imports:
    """What the pieces of a file have claimed."""

    functions: set[str] = field(default_factory=set)
    namespaces: dict[str, "_Namespace"] = field(default_factory=dict)


def shorten(pieces: Sequence[Code], imports: Imports | None = None) -> None:
    """The pieces of a module share its imports, so they are decided together."""
    scans = [[_Scan(text, piece.module) for text in piece.texts] for piece in pieces]
    imports = imports or Imports()
    functions, namespaces = imports.functions, imports.namespaces
    for piece, group in zip(pieces, scans, strict=True):
        for scan in group:
            declared, meanings = list(scan.declared("fn")), list(scan.meanings())
            functions.update(declared)
            namespaces.setdefault(piece.module, _Namespace()).add(meanings)
            piece.claims.update(declared, meanings)
    for piece, group in zip(pieces, scans, strict=True):
        namespace = namespaces[piece.module]
        piece.texts = [_Shortener(piece, namespace, scan).rewrite() for scan in group]
        for trait in sorted({trait for scan in group for trait in scan.traits(functions)}):
            piece.claims.add(trait)
            name = trait.rpartition("::")[2]
            is_free = name not in piece.taken and namespace.claim(name, trait)
            piece.uses.add(trait if is_free else f"{trait} as _")
            piece.crates.update(filter(None, [package_name(trait.partition("::")[0])]))


class _Scan:
    """The paths of one text."""

    def __init__(self, printed: Printed, module: str) -> None:
        self.printed = printed
        self.tokens = code_tokens(printed.text)
        self.module = module
        self._kept = [origin for origin in printed.origins if origin[2].verbatim]
        self.roots: set[str] = set()
        self.paths: list[_Path] = []
        in_use = False
        for index, token in enumerate(self.tokens):
            if token.text in ("use", ";"):
                in_use = token.text == "use" and text_at(self.tokens, index + 1) != "<"
            elif token.kind == "name" and text_at(self.tokens, index - 1) not in ("::", "."):
                segments = self._segments(index)
                if len(segments) > 1 and token.text[0].islower() and token.text not in _NOT_CRATES:
                    self.roots.add(token.text)
                    if not in_use and not self._is_verbatim(token):
                        self.paths.append(self._path(segments))

    def _is_verbatim(self, token: Token) -> bool:
        return any(token.text in source.verbatim and start <= token.start < end for start, end, source in self._kept)

    def _segments(self, index: int) -> tuple[Token, ...]:
        last = index
        while text_at(self.tokens, last + 1) == "::" and last + 2 < len(self.tokens):
            if self.tokens[last + 2].kind != "name":
                break
            last += 2
        return tuple(self.tokens[index : last + 1 : 2])

    def _path(self, segments: tuple[Token, ...]) -> _Path:
        names = [segment.text for segment in segments]
        prefix = ["crate"] if names[0] == "dotnet" else []
        last = len(names) - 1
        # The last segment in capitals is a constant. Were it a type, it would be right with its module too.
        types = (i for i, name in enumerate(names) if name[0].isupper() and (i < last or not name.isupper()))
        keep = next(types, None)
        if names[0] in _STANDARD and names[1] in _NAMED_WITH_MODULE:
            keep = 1
        elif keep is None:
            keep = last if "::".join(names[:last]) == self.module else last - 1
        return _Path(segments, keep, "::".join(prefix + names[: keep + 1]))

    def declared(self, *keywords: str) -> Iterator[str]:
        return (text_at(self.tokens, i + 1) for i, token in enumerate(self.tokens) if token.text in keywords)

    def meanings(self) -> Iterator[tuple[str, str]]:
        """The short names that it uses or declares, each with what it stands for."""
        yield from ((path.short, path.target) for path in self.paths)
        yield from ((name, f"{self.module}::{name}") for name in self.declared(*_DECLARES_TYPE))
        yield from ((root, root) for root in self.roots - {"dotnet"})

    def may_hide(self, name: str) -> bool:
        """Whether a variable or an inner function here may have the name of one of the module's functions."""
        first_function = next((i for i, token in enumerate(self.tokens) if token.text == "fn"), -2)
        return any(
            token.text == name
            and i != first_function + 1
            and text_at(self.tokens, i - 1) not in ("::", ".", "const", "static")
            and text_at(self.tokens, i + 1) != "::"
            for i, token in enumerate(self.tokens)
        )

    def traits(self, own_functions: set[str]) -> Iterator[str]:
        """Those that the methods called here belong to, going by their names."""
        for index, token in enumerate(self.tokens):
            before = text_at(self.tokens, index - 1)
            if token.kind != "name" or before not in (".", "::") or not (trait := trait_for_method(token.text)):
                continue
            if before == "." and text_at(self.tokens, index + 1) not in ("(", "::"):
                continue
            owner = text_at(self.tokens, index - 2)
            if before == "::" and owner[:1].islower() and owner not in _PRIMITIVES:
                continue
            # `gcd` or `is_even` may well be the user's own.
            is_own = owner in ("self", "Self") or (token.text in own_functions and not self._is_from_pattern(token))
            if owner != trait.rpartition("::")[2] and (trait.startswith("crate::") or not is_own):
                yield trait

    def _is_from_pattern(self, token: Token) -> bool:
        return any(start <= token.start < end and source.pattern for start, end, source in self.printed.origins)


class _Namespace:
    """What each short name of a module might stand for."""

    def __init__(self) -> None:
        self._meanings: dict[str, set[str]] = defaultdict(set)

    def add(self, meanings: Iterable[tuple[str, str]]) -> None:
        for name, target in meanings:
            self._meanings[name].add(target)

    def claim(self, name: str, target: str) -> bool:
        """Whether the name can mean this and nothing else. If so, it does from now on."""
        if self._meanings[name] - {target}:
            return False
        self._meanings[name].add(target)
        return True


class _Shortener:
    def __init__(self, piece: Code, namespace: _Namespace, scan: _Scan) -> None:
        self._piece = piece
        self._namespace = namespace
        self._scan = scan

    def rewrite(self) -> Printed:
        self._piece.crates.update(filter(None, map(package_name, self._scan.roots)))
        edits = [edit for path in self._scan.paths if (edit := self._edit(path))]
        return _edited(self._scan.printed, edits)

    def _edit(self, path: _Path) -> tuple[int, int, str] | None:
        start = path.segments[0].start
        if self._can_shorten(path):
            if path.home not in ("", self._piece.module) and path.short not in _PRELUDE:
                self._piece.uses.add(path.target)
            return start, path.segments[path.keep].start, ""
        if path.segments[0].text != "dotnet":
            return None
        if "dotnet" in self._piece.taken and self._piece.module != "crate":
            return start, start, "crate::"
        if self._piece.module != "crate":
            self._piece.uses.add("crate::dotnet")
        return None

    def _can_shorten(self, path: _Path) -> bool:
        name = path.short
        if path.home == self._piece.module:
            is_value = path.keep == len(path.segments) - 1 and (name.isupper() or not name[0].isupper())
            return not (is_value and self._scan.may_hide(name))
        if name in self._piece.taken or name in _NEVER_SHORT:
            return False
        if name in _RESERVED:
            return path.target == "crate::dotnet"
        return _PRELUDE.get(name, path.target) == path.target and self._namespace.claim(name, path.target)


def _edited(printed: Printed, edits: Sequence[tuple[int, int, str]]) -> Printed:
    """No origin starts or ends inside a path, so each end just moves by the edits before it."""
    parts = []
    position = 0
    for start, end, text in edits:
        parts += [printed.text[position:start], text]
        position = end
    starts = [start for start, _, _ in edits]
    shifts = [0, *accumulate(len(text) - (end - start) for start, end, text in edits)]

    def moved(offset: int) -> int:
        return offset + shifts[bisect_right(starts, offset - 1)]

    origins = tuple((moved(start), moved(end), source) for start, end, source in printed.origins)
    return Printed("".join(parts) + printed.text[position:], origins)
