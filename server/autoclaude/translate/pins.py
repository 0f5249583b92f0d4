"""Compares a draft with what was fixed when its member was accepted."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from autoclaude.rust.tokens import code_tokens
from autoclaude.translate.contract import Item
from autoclaude.translate.report import Report

_PARAMETER_NAME = re.compile(r"(?<=[(,]) ?(mut )?(r#)?\w+ :")


def signatures(items: Sequence[Item]) -> dict[str, str]:
    """What other members' Rust relies on, by item."""
    found = {}
    for item in items:
        whole = item.text if item.kind in ("struct", "field", "fn") else ""
        text = item.stub.rpartition("{")[0] if item.stub else whole
        words = " ".join(token.text for token in code_tokens(re.sub(r"#\[derive\([^)]*\)\]", "", text)))
        if words:
            found[f"{item.container}::{item.name}".removeprefix("::")] = words.replace(" , )", " )")
    return found


def report_conflicts(report: Report, accepted: Mapping[str, Any] | None, drafted: Mapping[str, Any]) -> None:
    for name, before in (accepted or {}).get("signatures", {}).items():
        now = drafted["signatures"].get(name)
        if now is not None and _comparable(now) != _comparable(before):
            was, needed = _compact(before), _compact(now)
            report.note(f"Conflicts with its pin: it was accepted as `{was}`, and the C# now needs `{needed}`.")


def _comparable(signature: str) -> str:
    return re.sub(r"pub (\( crate \) )?", "", _PARAMETER_NAME.sub(":", signature) if "fn " in signature else signature)


def _compact(words: str) -> str:
    return re.sub(r" (?=[,:;()<>\]])|(?<=[(<&\[]) |(?<=::) ", "", words)
