"""Fits remembered Rust to C# that differs from the remembered C# only in its locals' names and its comments."""

import re
from collections.abc import Mapping

from rapidfuzz.distance import Indel

from autoclaude.port.names import KEYWORDS
from autoclaude.rust.index_tokens import Token, tokens

_CAPTURE = re.compile(r"\{\{|\{(\w+)(?=[:}])|(?<=[:.<>^])(\w+)(?=\$)")
_FORMATTING = frozenset(
    {"format", "print", "println", "eprint", "eprintln", "write", "writeln", "panic", "assert", "assert_eq"}
)
_CANNOT_BE_RAW = frozenset({"self", "super", "crate"})


def local_name(csharp: str) -> str:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", csharp.removeprefix("@")).lower()
    return f"{name}_" if name in _CANNOT_BE_RAW else f"r#{name}" if name in KEYWORDS else name


def with_locals(rust: str, renames: Mapping[str, str]) -> str | None:
    """None if a new name is one that the Rust already has for something else."""
    renames = {old: new for old, new in renames.items() if old != new}
    found = [token for token in tokens(rust) if token.kind != "comment"]
    texts = ["", *(token.text for token in found), "", ""]
    taken = set(renames.values()) - renames.keys()
    edits: list[tuple[Token, str]] = []
    openers: list[str] = []  # For each open bracket: "fields", "format" or "other".
    for at, token in enumerate(found, start=1):
        before, after = texts[at - 1], texts[at + 1]
        if token.text in ("(", "[", "{"):
            openers.append(_opened(texts, at))
        elif token.text in (")", "]", "}"):
            del openers[-1:]
        elif token.kind == "string" and openers[-1:] == ["format"]:
            renamed = _with_captures(token.text, renames)
            if "{r#" in renamed:
                return None
            edits.append((token, renamed))
        elif token.kind == "word" and before not in (".", "::", "fn") and after != "::":
            is_field = openers[-1:] == ["fields"] and before in ("{", ",")
            is_macro = after == "!" and texts[at + 2] != "="
            if is_macro or (is_field and after == ":"):
                continue
            if token.text in taken:
                return None
            if new := renames.get(token.text):
                edits.append((token, f"{token.text}: {new}" if is_field else new))
    for token, text in reversed(edits):
        rust = rust[: token.start] + text + rust[token.end :]
    return rust


def _opened(texts: list[str], at: int) -> str:
    if texts[at - 1] == "!" and texts[at - 2] in _FORMATTING:
        return "format"
    name = texts[at - 1]
    if texts[at] != "{" or not name[:1].isupper() or (name.isupper() and len(name) > 1):
        return "other"
    # `-> Point {` and `if kind == Kind::Round {` open blocks. A struct's fields are followed by `:`, `,` or `}`.
    start = at - 1
    while start > 2 and texts[start - 1] == "::":
        start -= 2
    opens_block = texts[start - 1] in (">", "&", "mut", "for", "impl", "dyn") and texts[start - 2] != "="
    is_compared = texts[start - 1] == "=" and texts[start - 2] in ("=", "!")
    return "fields" if texts[at + 2] in (":", ",", "}") and not (opens_block or is_compared) else "other"


def _with_captures(literal: str, renames: Mapping[str, str]) -> str:
    def rename(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        return match[0].replace(name, renames.get(name, name)) if name else match[0]

    return _CAPTURE.sub(rename, literal)


def with_comments(rust: str, draft: str) -> str:
    """Swaps the comments for those of the draft, each beside the code that corresponds to its place there."""
    rust = _without_comments(rust)
    target = list(tokens(rust))
    source = list(tokens(draft))
    source_code = [token.text for token in source if token.kind != "comment"]
    aligned = [0] * len(source_code)
    for step in Indel.opcodes(source_code, [token.text for token in target]):
        for at in range(step.src_start, step.src_end):
            aligned[at] = step.dest_start + (at - step.src_start if step.tag == "equal" else 0)
    insertions: list[tuple[int, str]] = []
    seen = 0
    for token in source:
        if token.kind != "comment":
            seen += 1
        elif draft[draft.rfind("\n", 0, token.start) + 1 : token.start].strip():
            insertions.append((_line_end(rust, target, aligned[seen - 1] if seen else 0), f" {token.text}"))
        else:
            following = 0 if seen == 0 else aligned[seen] if seen < len(aligned) else len(target)
            insertions.append(_above(rust, target, following, token.text))
    insertions.sort(key=lambda insertion: insertion[0])
    for position, text in reversed(insertions):
        rust = rust[:position] + text + rust[position:]
    return rust


def _line_end(rust: str, target: list[Token], at: int) -> int:
    for token, following in zip(target[at:], target[at + 1 :], strict=False):
        if "\n" in rust[token.end : following.start]:
            return token.end
    return len(rust.rstrip())


def _above(rust: str, target: list[Token], at: int, comment: str) -> tuple[int, str]:
    if at >= len(target):
        return len(rust.rstrip()), f"\n{comment}"
    while at > 0 and "\n" not in rust[target[at - 1].end : target[at].start]:
        at -= 1
    start = rust.rfind("\n", 0, target[at].start) + 1
    indent = rust[start : target[at].start] + ("    " if target[at].text == "}" else "")
    return start, f"{indent}{comment}\n"


def _without_comments(rust: str) -> str:
    for token in reversed([token for token in tokens(rust) if token.kind == "comment"]):
        before, after = rust[: token.start].rstrip(" \t"), rust[token.end :]
        if before and not before.endswith("\n"):
            rust = before + (after if not after or after[0].isspace() else f" {after}")
        else:
            rust = before + after[1:] if after.startswith("\n") else rust[: token.start] + after.lstrip(" ")
    return rust
