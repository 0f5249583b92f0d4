"""What the benchmarks on real ports share: copies of a port, and the pairs that adopting all of it finds."""

import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from autoclaude.port import pieces
from autoclaude.port.files import normalised
from autoclaude.rust.index import Address, index
from autoclaude.workspace import Workspace
from autoclaude.workspace.wiring import Wiring


@dataclass(frozen=True)
class Pair:
    """A C# member with code, and the one Rust function that ports it and nothing else."""

    key: tuple[str, str]
    csharp: Path
    line: int
    file: Path
    """From the port's folder."""
    address: Address
    rust: str


def workspace(folder: Path, csharp: Path, rust: Path | None) -> Path:
    """With a copy of the port in `rust/`."""
    folder.mkdir()
    if rust:
        ignored = shutil.ignore_patterns("target", ".git", "*.cs")
        shutil.copytree(rust, folder / "rust", ignore=ignored, copy_function=shutil.copyfile)
    Workspace.initialise(folder, None, [str(csharp.resolve())])
    return folder


def adopt(folder: Path) -> None:
    with closing(Workspace(folder)) as opened:
        opened.adopting.adopt(folder / "rust")


def pairs(folder: Path) -> list[Pair]:
    with closing(Wiring(folder)) as wiring:
        ledger, found = wiring.ledger(wiring.codebase()), []
        for key, standing in sorted(ledger.standings.items()):
            known, main = ledger.member(key), standing.main
            is_single = len(standing.link.members) == len(standing.items) == 1
            if known and main and is_single and known[1].has_body and main.address.kind == "fn" and not main.has_gap:
                file = main.file.relative_to(folder / "rust")
                found.append(Pair(key, known[0].file, known[1].line, file, main.address, main.entry.unindented))
    return [pair for pair in found if sum((p.file, p.address) == (pair.file, pair.address) for p in found) == 1]


def remove(folder: Path, pair: Pair) -> None:
    path = folder / "rust" / pair.file
    file = index(normalised(path.read_text(encoding="utf-8")))
    pieces.remove(file, file.find(pair.address)[0])
    path.write_text(file.text, encoding="utf-8")
