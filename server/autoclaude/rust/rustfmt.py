"""Formats many pieces of Rust with one run of rustfmt, if it is installed."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from autoclaude.rust.tokens import CLOSERS, OPENERS, dedent, indent, partners, tokenize

MAX_NESTING = 32
"""rustfmt's time grows exponentially with the depth of brackets, so deeper code stays as it is."""

_SECONDS = 20
_SECONDS_PER_CHARACTER = 1e-4
_SEPARATOR = "\nstruct AutoClaudeNextPiece;\n"


def format_all(pieces: Sequence[tuple[str, str]]) -> list[str]:
    """Each piece is a text and the header of the block that holds it, if any. What cannot be formatted is unchanged."""
    texts = [text for text, _ in pieces]
    program = shutil.which("rustfmt")
    chosen = [index for index, text in enumerate(texts) if _is_worth_trying(text)] if program else []
    if program is None or not chosen:
        return texts
    # An empty folder, so that no project chooses the style, nor the toolchain that rustup starts.
    with tempfile.TemporaryDirectory(prefix="autoclaude-") as folder:
        results = _Rustfmt(program, Path(folder)).format([_enclosed(*pieces[index]) for index in chosen])
    for index, result in zip(chosen, results, strict=True):
        if result is not None:
            texts[index] = _inside(result) if pieces[index][1] else result
    return texts


def _is_worth_trying(text: str) -> bool:
    depths = list(accumulate((token.text in OPENERS) - (token.text in CLOSERS) for token in tokenize(text)))
    return bool(depths) and depths[-1] == 0 and min(depths) >= 0 and max(depths) <= MAX_NESTING


def _enclosed(text: str, container: str) -> str:
    return f"{container} {{\n{indent(text)}\n}}" if container else text


def _inside(text: str) -> str:
    tokens = tokenize(text)
    opener = tokens[partners(tokens)[len(tokens) - 1]]
    return dedent(text[opener.end : tokens[-1].start]).strip()


class _Rustfmt:
    def __init__(self, program: str, folder: Path) -> None:
        settings = folder / "rustfmt.toml"
        settings.write_text('newline_style = "Unix"\n', encoding="utf-8")
        self._command = [program, "--edition", "2024", "--config-path", str(settings)]
        self._folder = folder

    def format(self, texts: Sequence[str]) -> Sequence[str | None]:
        if (results := self._run(texts)) is not None:
            return results
        # rustup has a `rustfmt` even where the component is missing, and a search would then try every piece.
        return self._search(texts) if self._run(["fn main() {}"]) else [None] * len(texts)

    def _search(self, texts: Sequence[str]) -> list[str | None]:
        """Halves a batch that failed until only the pieces at fault are left out."""
        if len(texts) == 1:
            return [None]
        halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
        return [result for half in halves for result in self._run(half) or self._search(half)]

    def _run(self, texts: Sequence[str]) -> list[str] | None:
        source = _SEPARATOR.join(texts) + "\n"
        try:
            done = subprocess.run(
                self._command,
                input=source.encode(),
                capture_output=True,
                cwd=self._folder,
                timeout=_SECONDS + len(source) * _SECONDS_PER_CHARACTER,
                check=True,
            )
            results = done.stdout.decode().split(_SEPARATOR)
        except (OSError, UnicodeError, subprocess.SubprocessError):
            return None
        results = [result.strip() for result in results]
        return results if len(results) == len(texts) and all(results) else None
