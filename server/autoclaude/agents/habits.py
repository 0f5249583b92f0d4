"""Reads a workspace's conventions from its Rust: the crates that it uses, its style and its preferences."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autoclaude.port.choices import ADVICE
from autoclaude.port.files import Files, normalised
from autoclaude.port.ledger.rust_items import sources_under
from autoclaude.port.packages import MANIFEST
from autoclaude.project.conventions import flatten
from autoclaude.rust.index_tokens import code

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
_COMMON_PATHS = 3
_PURPOSES = {
    "errors": ("thiserror", "anyhow", "snafu", "eyre"),
    "async_runtime": ("tokio", "async-std", "smol"),
    "logging": ("tracing", "log", "slog"),
    "serialization": ("serde", "borsh", "bincode", "prost"),
    "http_client": ("reqwest", "ureq", "hyper"),
    "time": ("chrono", "time", "jiff"),
    "testing": ("rstest", "proptest", "quickcheck", "insta"),
}
_RIVALS = {
    "maps": ("HashMap", "BTreeMap", "IndexMap", "FxHashMap"),
    "sharing": ("Rc", "Arc"),
    "unwrapping": ("expect", "unwrap"),
}


@dataclass(frozen=True)
class CrateUse:
    name: str
    version: str
    """As Cargo.lock has it, or else as the manifest asks."""
    count: int
    """How often the code names it."""
    common_paths: list[str]


@dataclass(frozen=True)
class Habits:
    """What the user has set outranks what was read."""

    crates: list[CrateUse]
    style: dict[str, Any]
    preferences: dict[str, Any]

    def lines(self) -> Iterator[str]:
        yield from settings_line("Preferences", self.preferences)
        yield from settings_line("Style", self.style)
        for crate in self.crates:
            common = f" ({', '.join(crate.common_paths)})" if crate.common_paths else ""
            yield f"Crate {crate.name} {crate.version}, uses: {crate.count}{common}"


def settings_line(title: str, table: Mapping[str, Any]) -> Iterator[str]:
    if table:
        yield f"{title}: {'; '.join(f'{key} = {value}' for key, value in flatten(table))}"


def habits_of(root: Path, files: Files, conventions: Mapping[str, Any]) -> Habits:
    paths = list(sources_under(root))
    manifests = [_toml(files, path) for path in paths if path.name == MANIFEST]
    # The `dotnet` module is ours, and says nothing of the user's taste.
    texts = [files.read(path) or "" for path in paths if path.suffix == ".rs" and path.stem != "dotnet"]
    tokens = [token for text in texts for token in code(text)]
    crates = _crates(manifests, _toml(files, root / "Cargo.lock"), tokens)
    style = _style(texts, manifests, _toml(files, root / "rustfmt.toml") or _toml(files, root / ".rustfmt.toml"))
    set_style, set_preferences = (_table(conventions, name) for name in ADVICE)
    return Habits(crates, style | set_style, _preferences(crates, Counter(tokens)) | set_preferences)


def _crates(manifests: Sequence[Mapping[str, Any]], lock: Mapping[str, Any], tokens: Sequence[str]) -> list[CrateUse]:
    versions: dict[str, str] = {}
    for name, wanted in (pair for manifest in manifests for pair in _dependencies(manifest)):
        if not (isinstance(wanted, dict) and "path" in wanted):
            version = wanted.get("version", "") if isinstance(wanted, dict) else wanted
            versions[name] = versions.get(name) or str(version)
    packages = [each for each in lock.get("package", ()) if isinstance(each, dict)]
    paths: dict[str, Counter[str]] = {name.replace("-", "_"): Counter() for name in versions}
    for before, word, mark, after in zip(["", *tokens], tokens, tokens[1:], tokens[2:], strict=False):
        if mark == "::" and before != "::" and word in paths:
            paths[word][f"{word}::{after}" if after.isidentifier() else ""] += 1
    uses = []
    for name, asked in versions.items():
        locked = [str(each.get("version")) for each in packages if each.get("name") == name]
        counts = paths[name.replace("-", "_")]
        common = [path for path, _ in counts.most_common() if path][:_COMMON_PATHS]
        uses.append(CrateUse(name, locked[0] if len(locked) == 1 else asked, counts.total(), common))
    return sorted(uses, key=lambda use: (-use.count, use.name))


def _dependencies(manifest: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    targets = _table(manifest, "target")
    for holder in (manifest, _table(manifest, "workspace"), *(_table(targets, name) for name in targets)):
        for section in _DEPENDENCIES:
            yield from _table(holder, section).items()


def _style(texts: Sequence[str], manifests: Sequence[Mapping[str, Any]], rustfmt: Mapping[str, Any]) -> dict[str, Any]:
    style: dict[str, Any] = {}
    packages = (_table(holder, "package") for each in manifests for holder in (each, _table(each, "workspace")))
    if editions := Counter(each["edition"] for each in packages if isinstance(each.get("edition"), str)):
        style["edition"] = editions.most_common(1)[0][0]
    whole = normalised("\n".join(texts))
    if indents := Counter(re.findall(r"^\S.*\{\n+([ \t]+)\S", whole, re.MULTILINE)):
        indent = indents.most_common(1)[0][0]
        style["indent"] = "tabs" if "\t" in indent else f"{len(indent)} spaces"
    if whole.strip():
        widths = sorted(map(len, whole.split("\n")))
        style["max_width"] = rustfmt.get("max_width", max(100, -(-widths[len(widths) * 99 // 100] // 10) * 10))
        style["line_endings"] = "CRLF" if sum("\r\n" in text for text in texts) * 2 > len(texts) else "LF"
    if public := re.findall(
        r"^([ \t]*///.*\n)?(?:[ \t]*#\[.*\n)*[ \t]*pub (?:fn|struct|enum|trait) ", whole, re.MULTILINE
    ):
        style["doc_comments"] = f"on {sum(map(bool, public)) / len(public):.0%} of public items"
    return style


def _preferences(crates: Sequence[CrateUse], counts: Counter[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for purpose, names in _PURPOSES.items():
        if name := next((crate.name for crate in crates if crate.name in names), None):
            found[purpose] = name
    for purpose, names in _RIVALS.items():
        if counts[name := max(names, key=counts.__getitem__)]:
            found[purpose] = name
    return found | ({"unsafe": "used" if counts["unsafe"] else "never"} if counts else {})


def _table(holder: Mapping[str, Any], name: str) -> dict[str, Any]:
    return dict(holder[name]) if isinstance(holder.get(name), Mapping) else {}


def _toml(files: Files, path: Path) -> dict[str, Any]:
    """One that cannot be read says nothing. cargo is the one to complain of it."""
    with suppress(ValueError, RecursionError):
        return tomllib.loads(normalised(files.read(path) or ""))
    return {}
