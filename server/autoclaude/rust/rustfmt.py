"""Formats many pieces of Rust with one run of rustfmt, if it is installed."""

import os
import re
import shutil
import subprocess
import tempfile
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path

from autoclaude.rust.tokens import CLOSERS, OPENERS, dedent, indent, landmarks, last_block
from autoclaude.system import find_program

MAX_NESTING = 32
"""rustfmt's time grows exponentially with the depth of brackets, so deeper code stays as it is."""

_SECONDS = 20
_SECONDS_PER_CHARACTER = 1e-4
_SEPARATOR = "\nstruct AutoClaudeNextPiece;\n"
_FAULT = re.compile(r"^error.*\n *--> <stdin>:(\d+)", re.MULTILINE)
_REMEMBERED = 2048
_formatted: dict[tuple[str, str, str], str] = {}
"""By program, text and container. After an edit, most of a file's pieces are as they were."""


def format_all(pieces: Sequence[tuple[str, str]]) -> list[str]:
    """Each piece is a text and the header of the block that holds it, if any. What cannot be formatted is unchanged."""
    program = find_program("rustfmt")
    if program is None:
        return [text for text, _ in pieces]
    known = {piece: text for piece in pieces if (text := _formatted.get((program, *piece))) is not None}
    if chosen := [piece for piece in dict.fromkeys(pieces) if piece not in known and _is_worth_trying(piece[0])]:
        # An empty folder, so that no project chooses the style, nor the toolchain that rustup starts.
        with tempfile.TemporaryDirectory(prefix="autoclaude-", ignore_cleanup_errors=True) as folder:
            results = _Rustfmt(_quickest(program), Path(folder)).format([_enclosed(*piece) for piece in chosen])
        if len(_formatted) > _REMEMBERED:
            _formatted.clear()
        for (text, container), result in zip(chosen, results, strict=True):
            if result is not None:
                known[text, container] = _formatted[program, text, container] = _inside(result) if container else result
    return [known.get(piece, piece[0]) for piece in pieces]


def _quickest(program: str) -> str:
    """Asking rustup pays off only from the second run on. What it named is gone if the toolchain was removed."""
    direct = _behind_proxy(program) if _formatted else program
    return direct if Path(direct).exists() else program


@cache
def _behind_proxy(program: str) -> str:
    """rustup's stand-in for rustfmt takes as long to start as rustfmt itself."""
    rustup = shutil.which("rustup", path=str(Path(program).parent))
    with suppress(OSError, subprocess.SubprocessError), tempfile.TemporaryDirectory(prefix="autoclaude-") as folder:
        if rustup and Path(rustup).samefile(program):
            asked = [rustup, "which", "rustfmt"]
            answer = subprocess.run(asked, capture_output=True, cwd=folder, timeout=_SECONDS, check=True)
            return os.fsdecode(answer.stdout).strip() or program
    return program


def _is_worth_trying(text: str) -> bool:
    depths = [0, *accumulate((token.text in OPENERS) - (token.text in CLOSERS) for token in landmarks(text))]
    return bool(text.strip()) and depths[-1] == 0 and min(depths) >= 0 and max(depths) <= MAX_NESTING


def _enclosed(text: str, container: str) -> str:
    return f"{container} {{\n{indent(text)}\n}}" if container else text


def _inside(text: str) -> str:
    start, end = last_block(text) or (0, len(text))
    return dedent(text[start:end]).strip()


class _Rustfmt:
    def __init__(self, program: str, folder: Path) -> None:
        settings = folder / "rustfmt.toml"
        settings.write_text('newline_style = "Unix"\n', encoding="utf-8")
        self._command = [program, "--edition", "2024", "--config-path", str(settings)]
        self._folder = folder

    def format(self, texts: Sequence[str]) -> Sequence[str | None]:
        results, faulty = self._run(texts)
        # rustup has a `rustfmt` even where the component is missing, and a search would then try every piece.
        if results is None and (faulty is not None or self._run(["fn main() {}"])[0]):
            return self._search(texts, faulty)
        return results or [None] * len(texts)

    def _search(self, texts: Sequence[str], faulty: int | None) -> Sequence[str | None]:
        """Of a batch that failed, leaves out the piece that rustfmt pointed at, or else halves it."""
        if len(texts) == 1:
            return [None]
        if faulty is not None:
            rest = self._attempt([*texts[:faulty], *texts[faulty + 1 :]])
            return [*rest[:faulty], None, *rest[faulty:]]
        return [*self._attempt(texts[: len(texts) // 2]), *self._attempt(texts[len(texts) // 2 :])]

    def _attempt(self, texts: Sequence[str]) -> Sequence[str | None]:
        results, faulty = self._run(texts)
        return results or self._search(texts, faulty)

    def _run(self, texts: Sequence[str]) -> tuple[list[str] | None, int | None]:
        """The formatted texts, or else the position of one that it found fault with."""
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
            results = [result.strip() for result in done.stdout.decode().split(_SEPARATOR)]
        except subprocess.CalledProcessError as error:
            return None, _pointed_at(error.stderr.decode(errors="replace"), texts)
        except (OSError, UnicodeError, subprocess.SubprocessError):
            return None, None
        return results if len(results) == len(texts) and all(results) else None, None


def _pointed_at(messages: str, texts: Sequence[str]) -> int | None:
    """Only the first error counts, since the parser may be lost after it."""
    last_lines = list(accumulate(text.count("\n") + _SEPARATOR.count("\n") for text in texts))
    found = _FAULT.search(messages)
    return min(bisect_left(last_lines, int(found[1])), len(texts) - 1) if found else None
