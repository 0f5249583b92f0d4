"""A small C# project, and the command line run on it as a user would."""

import json
import os
import subprocess
import sys

from autoclaude.port.files import write

ACCOUNT = """\
namespace Bank;

public class Account
{
    public int Fee() => 5;

    public int Total(int amount) => amount + Fee();

    public int Risk(int amount) => Vendor.Score(amount);
}
"""
FEE, TOTAL, RISK = "Bank.Account.Fee()", "Bank.Account.Total(int)", "Bank.Account.Risk(int)"


def csproj(*references):
    items = "".join(f'<ProjectReference Include="..\\{name}\\{name}.csproj" />' for name in references)
    return f'<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{items}</ItemGroup></Project>'


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def bank(folder):
    return write_files(folder, {"Bank/Bank.csproj": csproj(), "Bank/Account.cs": ACCOUNT})


def edit(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    path.write_bytes(text.replace(old, new).encode())


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def accept(workspace, file, member):
    """As an editor does it: the edit is planned, applied, and then recorded."""
    plan = workspace.editing.plan(file, [member])
    write(plan.changes)
    workspace.editing.accept([plan])
    return plan


def run(folder, *arguments, status=0):
    command = [sys.executable, "-m", "autoclaude", "-C", str(folder), *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def run_json(folder, *arguments):
    return json.loads(run(folder, *arguments, "--json").stdout)


def cargo(program, crate, *arguments):
    environment = {**os.environ, "CARGO_TARGET_DIR": str(crate.parent / "target")}
    done = subprocess.run([program, *arguments], cwd=crate, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()
