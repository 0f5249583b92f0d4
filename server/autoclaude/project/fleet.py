"""Which PostgreSQL server has a workspace's queue, if any. Only the user says so: a workspace cannot."""

import os
from pathlib import Path

from autoclaude.project.files import read_json_object, write_json
from autoclaude.project.locations import queue_record

URL_VARIABLE = "AUTOCLAUDE_QUEUE_URL"
SECRET_VARIABLES = (URL_VARIABLE, "PGPASSWORD")


def queue_url(workspace: Path) -> str | None:
    """The environment outranks the user's settings."""
    if url := os.environ.get(URL_VARIABLE, "").strip():
        return url
    record = queue_record(workspace)
    return str(read_json_object(record).get("url", "")) if record.is_file() else None


def set_queue_url(workspace: Path, url: str) -> None:
    record = queue_record(workspace)
    record.parent.mkdir(parents=True, exist_ok=True)
    record.parent.chmod(0o700)
    write_json(record, {"workspace": str(workspace), "url": url})
    record.chmod(0o600)


def unset_queue_url(workspace: Path) -> None:
    queue_record(workspace).unlink(missing_ok=True)
