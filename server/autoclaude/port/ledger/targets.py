"""Finds the C# members and the Rust items that a person names."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from rapidfuzz import fuzz, process

from autoclaude.errors import AutoClaudeError
from autoclaude.port.codebase import Codebase, Source
from autoclaude.port.ledger.rust_items import WHOLE_FILE, Seen
from autoclaude.port.ledger.view import Ledger
from autoclaude.port.selection import Lines, members_in
from autoclaude.project.files import real
from autoclaude.project.paths import glob_regex
from autoclaude.syntax.outline import Member
from autoclaude.syntax.trees import descendants

Found = tuple[Source, Member]
_T = TypeVar("_T")

_CSHARP_PLACE = re.compile(r"(?P<file>.+\.cs)(?::(?:(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?|:?(?P<name>.+)))?", re.I)
_RUST_PLACE = re.compile(r"(?P<file>.+?\.rs)(?::(?P<line>\d{1,9})|(?:::?|#)(?P<name>.+))?")
_TRAIT_BLOCK = re.compile(r"<([^<]*).* as .*>(?=::)")
_SHOWN = 6


@dataclass(frozen=True)
class Named:
    members: list[Found]
    part: str | None = None
    """The field or the enum's value that was named, which is a part of its type's declaration."""


def members(codebase: Codebase, text: str, folder: Path, *, whole_types: bool = True) -> list[Found]:
    """`FILE:LINE`, a member, a type, a namespace, a module, a file, a folder or a glob. Paths count from `folder`."""
    return named(codebase, text, folder, whole_types=whole_types).members


def named(codebase: Codebase, text: str, folder: Path, *, whole_types: bool) -> Named:
    sources = codebase.all_sources()
    if not text.strip():
        raise AutoClaudeError("Name a member, a type, a file or a glob.")
    place = _CSHARP_PLACE.fullmatch(text)
    if place and not _is_glob(place["file"], folder):
        source = _source(codebase, sources, place["file"], folder)
        if place["name"]:
            return _by_name([source], place["name"], whole_types)
        if not place["first"]:
            return Named([(source, member) for member in source.members])
        first, last = sorted((int(place["first"]), int(place["last"] or place["first"])))
        return _at_lines(source, Lines(max(first, 1), max(last, 1)))
    if _is_glob(text, folder):
        return Named(_by_glob(codebase, sources, text, folder))
    path = _path(text, folder)
    # A folder often has the name of a type in it.
    is_type = any(_ends_with(m.name, text) for source in sources for m in source.members if m.kind == "type")
    if not is_type and (under := _under(codebase, sources, path, text)):
        return Named([(source, member) for source in under for member in source.members])
    return _by_name(sources, text, whole_types)


def among_removed(ledger: Ledger, text: str, folder: Path) -> list[tuple[str, str]]:
    file = ledger.codebase.key(_path(text, folder))
    return [
        (path, name)
        for path, name in ledger.removed
        if f"{path}/".startswith(f"{file}/")
        or _ends_with(name, text)
        or _ends_with(name.partition("(")[0].rpartition(".")[0], text)
    ]


def is_rust(text: str) -> bool:
    return not _CSHARP_PLACE.fullmatch(text) and (bool(_RUST_PLACE.fullmatch(text)) or "::" in text.partition("(")[0])


def items(ledger: Ledger, text: str, folder: Path) -> list[Seen]:
    """`FILE.rs:LINE`, `FILE.rs::PATH`, a path alone such as `Account::fee` or `Account.balance`, or a whole file."""
    rust, display = ledger.rust, ledger.codebase.project.roots.display
    place = _RUST_PLACE.fullmatch(text)
    files, name = rust.files(), text
    if place:
        roots = ledger.codebase.project.roots
        tried = [_path(place["file"], base) for base in (folder, roots.workspace, roots.rust)]
        tried += [file for file in files if file.as_posix().endswith("/" + place["file"].replace("\\", "/"))][:2]
        file = next((path for path in tried[:3] if rust.find(path, WHOLE_FILE)), tried[3] if len(tried) == 4 else None)
        if file is None:
            raise AutoClaudeError(f"{place['file']} does not exist. Check the path.")
        if place["line"]:
            if not (around := rust.around(file, int(place["line"]))):
                raise AutoClaudeError(f"{display(file)} has no item at line {place['line']}. Give a line inside one.")
            return around[:1]
        if not place["name"]:
            return list(rust.find(file, WHOLE_FILE))
        files, name = [file], place["name"]
    every = [seen for file in files for seen in rust.items(file)]
    wanted = re.sub(r"^crate::|\(\)$", "", name.strip())
    found = [seen for seen in every if seen.address.path == wanted]
    found = found or [seen for seen in every if f"::{_full_path(seen)}".endswith(f"::{wanted.replace('.', '::')}")]
    found = [seen for seen in found if seen.address.kind != "impl"] or found
    # A getter has the name of its field, and is what `Type::name` means.
    found = [seen for seen in found if (seen.address.kind == "field") == ("." in wanted)] or found
    found = list({(seen.file, seen.address): seen for seen in found}.values())
    if not found:
        raise AutoClaudeError(f"No Rust item is named {text}.{_nearest(wanted, [s.address.path for s in every])}")
    return _only(text, found, lambda seen: f"{display(seen.file)}:{seen.line} ({seen.address.path})")


def _full_path(seen: Seen) -> str:
    modules = [part for part in seen.file.with_suffix("").parts if part not in ("src", "lib", "main", "mod")]
    return "::".join([*modules, _TRAIT_BLOCK.sub(r"\1", seen.address.path).replace(".", "::")]).replace("-", "_")


def _path(text: str, folder: Path) -> Path:
    return real(folder / text.replace("\\", "/").replace("\0", ""))


def _is_glob(text: str, folder: Path) -> bool:
    return bool(re.search(r"[*?]", text)) and "(" not in text and not os.path.lexists(_path(text, folder))


def _source(codebase: Codebase, sources: Sequence[Source], text: str, folder: Path) -> Source:
    path = _path(text, folder)
    if os.path.lexists(path) or codebase.files.buffer(path) is not None:
        if not codebase.found.owner(path):
            raise AutoClaudeError(f"{text} is in no module of this workspace. `autoclaude status` lists the modules.")
        return codebase.source(path)
    found = [source for source in sources if f"/{source.shown}".endswith("/" + text.replace("\\", "/"))]
    if not found:
        raise AutoClaudeError(f"{text} does not exist. Check the path.")
    return _only(text, found, lambda source: source.shown)[0]


def _under(codebase: Codebase, sources: Sequence[Source], path: Path, text: str) -> list[Source]:
    modules = [module for module in codebase.modules if text == module.name or path == module.project_file]
    files = {file for module in modules for file in module.files}
    return [source for source in sources if source.file in files or source.file.is_relative_to(path)]


def _at_lines(source: Source, lines: Lines) -> Named:
    found = members_in(source, *lines.offsets(source))
    if not found:
        raise AutoClaudeError(f"{source.shown} has no member at line {lines.first}. Give a line inside one.")
    if lines.first == lines.last:
        found = [member for member in found if member.kind != "type"] or found[-1:]
    parts = [name for name, line in _parts(found[0]) if lines.first == lines.last == line != found[0].line]
    return Named([(source, member) for member in found], parts[0].rpartition(".")[2] if len(parts) == 1 else None)


def _by_glob(codebase: Codebase, sources: Sequence[Source], text: str, folder: Path) -> list[Found]:
    """As in .gitignore, a pattern without a slash matches in any folder."""
    glob = text.replace("\\", "/").removeprefix("./").rstrip("/")
    pattern = re.compile(("" if "/" in glob else "(?:.*/)?") + glob_regex(glob) + "(?:/.*)?")

    def matches(source: Source) -> bool:
        bases = (folder, *codebase.project.roots.csharp)
        inside = (source.file.relative_to(base).as_posix() for base in bases if source.file.is_relative_to(base))
        return any(map(pattern.fullmatch, (source.shown, source.file.as_posix(), *inside)))

    found = [(source, member) for source in filter(matches, sources) for member in source.members]
    found = found or [
        (source, member)
        for source in sources
        for member in source.members
        if any(map(pattern.fullmatch, (member.name, member.type_name, member.type_name.rpartition(".")[2])))
    ]
    if not found:
        raise AutoClaudeError(f"No C# file or member matches {text}. `**` stands for any folders, `*` for any name.")
    return found


def _by_name(sources: Sequence[Source], text: str, whole_types: bool) -> Named:
    every = [(source, member) for source in sources for member in source.members]
    found = [each for each in every if _compact(each[1].name) == _compact(text)]
    found = found or [each for each in every if each[1].kind == "type" and _ends_with(each[1].name, text)]
    found = found or [each for each in every if _ends_with(each[1].name, text)]
    if found:
        # The overloads of one method, and the parts of one type, go together. A link has to be exact.
        groups = {m.type_name if whole_types else m.name: (source, m) for source, m in found}
        _only(text, list(groups.values()), lambda each: each[1].name)
        owner = found[0][1]
        if whole_types and owner.kind == "type":
            found = [each for each in every if f"{each[1].type_name}.".startswith(f"{owner.name}.")]
        return Named(found)
    types = [each for each in every if each[1].kind == "type"]
    if owners := [each for each in types if any(_ends_with(name, text) for name, _ in _parts(each[1]))]:
        return Named(_only(text, owners, lambda each: each[1].name), text.rpartition(".")[2])
    if whole_types and (inside := [each for each in every if each[1].name.startswith(f"{text}.")]):
        return Named(inside)
    raise AutoClaudeError(
        f"No C# member, type or file is named {text}.{_nearest(text, [member.name for _, member in every])}"
    )


def _parts(owner: Member) -> list[tuple[str, int]]:
    """A type's fields or values, each with its line."""
    body = owner.node.child_by_field_name("body") if owner.kind == "type" else None
    declarations = [node for node in (body.named_children if body else ()) if node.type.endswith("field_declaration")]
    parts = [part for node in declarations for part in descendants(node) if part.type == "variable_declarator"]
    parts += [node for node in (body.named_children if body else ()) if node.type == "enum_member_declaration"]
    names = filter(None, (part.child_by_field_name("name") for part in parts))
    return [(f"{owner.name}.{owner.parsed.text(name)}", owner.parsed.line(name.start_byte)) for name in names]


def _compact(name: str) -> str:
    return name.replace(" ", "")


def _ends_with(name: str, text: str) -> bool:
    """Parameters and type parameters may be left out."""
    if "(" not in text and "[" not in text:
        name = re.split(r"[(\[]", name, maxsplit=1)[0]
    if "<" not in text:
        name = re.sub(r"<[\w, ]*>(?=[.(]|$)", "", name)
    return f".{_compact(name)}".endswith(f".{_compact(text)}")


def _only(text: str, found: list[_T], spelled: Callable[[_T], str]) -> list[_T]:
    if len(found) > 1:
        rest = f" and {len(found) - _SHOWN} more" if len(found) > _SHOWN else ""
        raise AutoClaudeError(f"{text} could be {', '.join(map(spelled, found[:_SHOWN]))}{rest}. Name one of them.")
    return found


def _nearest(text: str, names: Sequence[str]) -> str:
    nearest = process.extractOne(text, names, scorer=fuzz.WRatio, score_cutoff=80)
    return f" Did you mean {nearest[0]}?" if nearest else " `autoclaude status --members` lists what is known."
