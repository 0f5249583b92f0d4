"""Makes a rich memory of today's format, and keeps it in tests/keeping/formats/ for every later release to open.

Run it before each release that changes the format. A released fixture is never made again.
"""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from autoclaude import MemoryManager
from autoclaude.memory import migrations, tables
from autoclaude.port.files import write
from autoclaude.port.sessions import Editor
from autoclaude.workspace import Workspace

FORMATS = Path(__file__).parents[1] / "tests/keeping/formats"
SOURCES = {
    "Bank/Bank.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
    "Bank/Rates.cs": "namespace Bank;\n\npublic static class Rates { public static int Daily() => 3; }\n",
    "Bank/Account.cs": """\
namespace Bank;

public class Account
{
    public int Fee() => 5;

    public int Total(int amount) => amount + Fee();

    public int Risk(int amount) => Vendor.Score(amount);

    public void Legacy() { }
}
""",
}
BEFORE_THE_EDIT = (
    ("init",),
    ("teach", "--csharp", "Log.Info($x)", "--rust", 'log::info!("{}", $x)', "--type", "api"),
    ("types", "set", "Money", "Decimal", "--import", "rust_decimal::Decimal"),
    ("types", "set", "Id", "u64"),
    ("types", "forget", "Id"),
    ("conventions", "set", "overflow", "wrap"),
    ("mark", "skipped", "Bank/Account.cs:11", "--reason", "Nothing calls it"),
    ("convert", "Bank/Account.cs"),
)
AFTER_THE_EDIT = (
    ("learn",),
    ("convert",),
    ("db", "prune", "--days", "0"),
    ("notes", "set", "style", '"Prefer iterators"', "--namespace", "lessons", "--shared", "--tag", "rust"),
    ("notes", "set", "scratch", "[1, 2]", "--agent", "porter-1", "--ttl", "3600"),
    ("tasks", "add", "--goal", "Write the README"),
    ("tasks", "claim", "--agent", "porter-1"),
    ("status",),
    ("sync",),
)


def run(folder: Path, commands: tuple[tuple[str, ...], ...]) -> None:
    for command in commands:
        subprocess.run(
            [sys.executable, "-m", "autoclaude", "-C", folder, *command], check=True, stdout=subprocess.DEVNULL
        )


def fill(folder: Path) -> None:
    for name, text in SOURCES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    run(folder, BEFORE_THE_EDIT)
    [rust] = folder.glob("rust/**/account.rs")
    rust.write_text(re.sub(r"todo!\(.*\)", "vendor::score(amount)", rust.read_text("utf-8")), "utf-8")
    run(folder, AFTER_THE_EDIT)
    # No command stores these: the Python API and the editor do.
    with MemoryManager(folder) as memory, closing(Workspace(folder)) as workspace:
        memory.record_pattern("public class $name : IDisposable", "impl Drop for $name", "syntax", 0.85)
        memory.store_agent_memory("converter-1", "plan", {"step": 2, "ratio": 1.0}, 0.9)
        (folder / "Bank/Limits.cs").write_text("public static class Limits { public static int Most() => 9; }", "utf-8")
        plan = workspace.editing.plan(folder / "Bank/Limits.cs", ["Limits.Most()"])
        write(plan.changes)
        workspace.editing.accept([plan])
        workspace.editing.save_session([Editor(folder / "Bank/Account.cs", 4, 2)], folder / "Bank/Account.cs")


def main() -> None:
    os.environ["LOGNAME"] = "fixture"  # the author of every record
    target = FORMATS / f"format-{migrations.FORMAT:03}.db"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        fill(folder)
        FORMATS.mkdir(exist_ok=True)
        run(folder, (("db", "backup", str(target)),))
    with closing(sqlite3.connect(target)) as kept:
        kept.execute("VACUUM")
        empty = [each.name for each in tables.TRAVELLING if not kept.execute(f"SELECT 1 FROM {each.name}").fetchone()]
    print(f"Wrote {target}. Tables without a row: {', '.join(empty) or 'none'}.")


if __name__ == "__main__":
    main()
