"""The data files that a project copies to its output folder."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autoclaude.project.paths import existing, joined, wildcard


@dataclass(frozen=True)
class Content:
    """One path or wildcard of an item with `CopyToOutputDirectory`. The disk is read only when it is asked for."""

    folder: Path
    pattern: str
    excluded: tuple[str, ...] = ()
    link: str = ""
    """Its `TargetPath` or `Link`."""
    link_base: str = ""

    def files(self) -> Iterator[tuple[Path, PurePosixPath]]:
        """Each file, and its path in the output folder."""
        whole = joined(self.folder, self.pattern)
        fixed = next(path for path in (whole, *whole.parents) if not re.search(r"[*?]", str(path)))
        base = existing(fixed)
        if base is None:
            return
        wanted = wildcard(self.folder, self.pattern)
        unwanted = [wildcard(self.folder, other) for other in (*self.excluded, "bin/**", "obj/**")]
        for file in [base] if fixed == whole else _walk(base):
            spelled = file.as_posix()
            if file.is_file() and wanted.fullmatch(spelled) and not any(each.fullmatch(spelled) for each in unwanted):
                yield file, self._target(file, base.parent if fixed == whole else base)

    def _target(self, file: Path, base: Path) -> PurePosixPath:
        below = file.relative_to(base)
        if self.link:
            metadata = {
                "recursivedir": "".join(f"{part}/" for part in below.parts[:-1]),
                "filename": file.stem,
                "extension": file.suffix,
            }
            target = re.sub(r"%\((\w+)\)", lambda found: metadata.get(found[1].lower(), found[0]), self.link)
            return PurePosixPath(target.replace("\\", "/"))
        if file.is_relative_to(self.folder):
            return PurePosixPath(*file.relative_to(self.folder).parts)
        return PurePosixPath(self.link_base.replace("\\", "/"), *below.parts)


def _walk(base: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(base):
        # CACHEDIR.TAG marks build output, such as cargo's.
        folders[:] = sorted(f for f in folders if f[0] != "." and not Path(folder, f, "CACHEDIR.TAG").exists())
        yield from (Path(folder, name) for name in sorted(names))
