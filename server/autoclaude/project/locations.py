"""Where this user keeps the roots that lie outside a workspace. A workspace cannot say so itself."""

import hashlib
import os
import sys
from pathlib import Path

from autoclaude.project.files import read_json_object, real, write_json
from autoclaude.project.settings import Outside


def remember(workspace: Path, root: Outside, folder: Path) -> None:
    write_json(_records(root) / f"{_digest(str(workspace))}.json", {"workspace": str(workspace), "folder": str(folder)})


def locate(workspace: Path, root: Outside, *, for_writing: bool) -> Path | None:
    """Follows a workspace that was moved. Another clone of it may read the same C#, but not write the same Rust."""
    records = [read_json_object(path) for path in sorted(_records(root).glob("*.json"))]
    known = {Path(str(record.get("workspace"))): Path(str(record.get("folder"))) for record in records}
    if workspace in known:
        return known[workspace] if known[workspace].is_dir() or for_writing else None
    for earlier, folder in known.items():
        if for_writing and earlier.exists():
            continue
        moved_along = [real(workspace / os.path.relpath(folder, earlier))] if folder.drive == earlier.drive else []
        if found := next((candidate for candidate in [*moved_along, folder] if candidate.is_dir()), None):
            return found
    return None


def _records(root: Outside) -> Path:
    """A file for each workspace, so that two processes never rewrite the same one."""
    return _user_folder() / "autoclaude" / "roots" / _digest(root.id)


def queue_record(workspace: Path) -> Path:
    """Where this user says which server has the workspace's queue."""
    return _user_folder() / "autoclaude" / "queues" / f"{_digest(str(workspace))}.json"


def _user_folder() -> Path:
    for variable in ("XDG_CONFIG_HOME", "APPDATA"):
        if os.environ.get(variable):
            return Path(os.environ[variable])
    return Path.home() / ("Library/Application Support" if sys.platform == "darwin" else ".config")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
