"""Copies the files that a project puts beside its program into its crate, where `cargo test` starts."""

import filecmp
import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from autoclaude.errors import AutoClaudeError
from autoclaude.port.drafting import Drafting
from autoclaude.port.layout import Crate
from autoclaude.project.files import real, write_atomically
from autoclaude.project.modules import Module

# Cargo would obey or compile these.
_RESERVED = ("src", "target", "cargo.toml", "cargo.lock", "rust-toolchain", "rust-toolchain.toml")


def copy(drafting: Drafting, crates: Iterable[Crate], *, force: bool = False) -> tuple[list[Path], list[str]]:
    """Gives the files that it wrote, and warnings. Without `force`, a file that is there stays."""
    roots, written, warnings = drafting.codebase.project.roots, [], []
    for crate in crates:
        for relative, (module, source) in dict(_wanted(drafting, crate)).items():
            target = crate.folder / relative
            if not any(real(source).is_relative_to(root) for root in (*roots.csharp, module.folder)):
                warnings.append(f"{roots.display(source)} is outside the C# roots, so it was not copied.")
            elif not (_is_plain(relative) and real(target).is_relative_to(real(crate.folder))):
                warnings.append(f"{roots.display(source)} was not copied: {relative} is no place for data in a crate.")
            elif target.is_file() and filecmp.cmp(source, target, shallow=False):
                continue
            elif os.path.lexists(target) and not force:
                shown = roots.display(target)
                warnings.append(f"{shown} differs from {roots.display(source)}. `convert --force` copies it again.")
            else:
                _copy(source, target)
                written.append(target)
    return written, warnings


def _wanted(drafting: Drafting, crate: Crate) -> Iterator[tuple[PurePosixPath, tuple[Module, Path]]]:
    """What runs gets its own files and those of the projects that it references. Its own come last, and win."""
    modules = {module.name: module for module in drafting.codebase.modules}
    own = modules.get(crate.module)
    if own and (own.is_test or own.is_executable):
        for module in (modules[lower.module] for lower in reversed(drafting.layout.below(crate)) if lower.module):
            for rule in module.content:
                yield from ((relative, (module, source)) for source, relative in rule.files())


def _is_plain(relative: PurePosixPath) -> bool:
    parts = [part.lower() for part in relative.parts]
    is_inside = bool(parts) and not relative.is_absolute() and ".." not in parts
    return is_inside and parts[0] not in _RESERVED and not parts[0].startswith(".") and not parts[-1].endswith(".rs")


def _copy(source: Path, target: Path) -> None:
    try:
        write_atomically(target, source.read_bytes())
    except OSError as error:
        raise AutoClaudeError(f"Cannot copy {source} to {target}: {error.strerror}. Check both paths.") from None
