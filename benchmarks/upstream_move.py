"""Converts one revision of any C#, moves to another, and checks the ledger against MSBuild and Roslyn.

It needs the .NET SDK, which evaluates the project files: give it only code that you trust.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from autoclaude.project.layout import Project
from autoclaude.project.modules import find_modules
from autoclaude.project.sources import is_generated

_ORACLE_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType><TargetFramework>net10.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings><UseAppHost>false</UseAppHost><NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup>
    <Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.dll" />
    <Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.CSharp.dll" />
  </ItemGroup>
</Project>"""


class Declared(NamedTuple):
    file: str
    line: int
    name: str
    tokens: str


def processor_seconds() -> float:
    """Of the commands that have ended. Windows does not count them."""
    times = os.times()
    return times.children_user + times.children_system


def timed(workspace: Path, *arguments: str) -> Any:
    started, used = time.perf_counter(), processor_seconds()
    command = [sys.executable, "-m", "autoclaude", "-C", str(workspace), *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"`autoclaude {arguments[0]}` failed:\n{done.stderr}")
    used = processor_seconds() - used
    processor = f" ({used:.1f} s of processor time)" if used else ""
    print(f"{arguments[0]}: {time.perf_counter() - started:.1f} s{processor}", flush=True)
    return json.loads(done.stdout)


def dotnet(*arguments: str | Path, given: str = "") -> str:
    done = subprocess.run(["dotnet", *arguments], input=given, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(f"dotnet {arguments[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def build_oracle(folder: Path) -> Path:
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("member_tokens.cs"), folder)
    (folder / "oracle.csproj").write_text(_ORACLE_PROJECT, encoding="utf-8")
    dotnet("build", folder, "--disable-build-servers", "--source", folder, "--output", folder / "out")
    return folder / "out" / "oracle.dll"


def evaluated(project: Path, *options: str) -> Any:
    wanted = ("-getItem:Compile,ProjectReference", "-getProperty:DefineConstants,TargetFrameworks,TargetFramework")
    found = json.loads(dotnet("msbuild", project, "-nodeReuse:false", *wanted, *options))
    if not found["Properties"]["TargetFramework"] and found["Properties"]["TargetFrameworks"]:
        return evaluated(project, f"-p:TargetFramework={found['Properties']['TargetFrameworks'].split(';')[-1]}")
    return found


def check_modules(workspace: Path) -> tuple[int, dict[Path, str]]:
    """The number of modules that differ from what MSBuild says, and each file's defines."""
    project = Project.at(workspace)
    modules = {module.project_file: module for module in find_modules(project.roots.csharp, project.settings).all}
    wrong, defines = 0, {}
    for file in sorted(workspace.rglob("*.csproj")):
        found = evaluated(file)
        files = {Path(item["FullPath"]) for item in found["Items"]["Compile"]}
        files = {each for each in files if not is_generated(each)}
        references = {Path(item["FullPath"]).stem for item in found["Items"]["ProjectReference"]}
        module = modules.get(file)
        if not module or ({*module.files, *module.shared_files}, set(module.references)) != (files, references):
            wrong += 1
            print(f"  differs: {file.relative_to(workspace)}")
        symbols = ";".join([found["Properties"]["DefineConstants"], *(module.defines if module else ())])
        defines |= dict.fromkeys(files, symbols)
    print(f"{len(modules)} modules with {len(defines):,} files; {wrong} differ from MSBuild in files or references")
    return wrong, defines


def declared(oracle: Path, workspace: Path, defines: dict[Path, str]) -> list[Declared]:
    listing = dotnet(oracle, given="".join(f"{file}\t{symbols}\n" for file, symbols in defines.items()))
    rows = (line.split("\t") for line in listing.splitlines())
    return [Declared(Path(path).relative_to(workspace).as_posix(), int(line), *rest) for path, line, *rest in rows]


def compare(old: list[Declared], new: list[Declared], before: Any, after: Any) -> int:
    """Roslyn's members are paired by their names. The ledger may also pair what was renamed."""
    was, now = ({(m["file"], m["line"]): m["state"] for m in status["members"]} for status in (before, after))
    in_file, anywhere = {(each.file, each.name): each for each in old}, {each.name: each for each in old}
    surviving, all_tokens = {(each.file, each.name) for each in new}, {each.tokens for each in old}
    counts, wrong = Counter[tuple[str, str]](), 0
    for each in new:
        state, earlier = now.get((each.file, each.line), "missing"), in_file.get((each.file, each.name))
        if not earlier and (moved := anywhere.get(each.name)) and (moved.file, moved.name) not in surviving:
            earlier = moved
        if not earlier:
            kind = "new name"
            is_right = state in ("pending", "stale") or each.tokens in all_tokens
        elif was.get((earlier.file, earlier.line)) == "pending":
            kind, is_right = "never converted", state == "pending"
        elif earlier.tokens == each.tokens:
            kind, is_right = "same tokens", state == was.get((earlier.file, earlier.line))
        else:
            kind, is_right = "changed tokens", state == "stale"
        counts[kind, state] += 1
        if not is_right:
            wrong += 1
            print(f"  {kind}, but {state}: {each.file}:{each.line} {each.name}")
    for (kind, state), count in sorted(counts.items()):
        print(f"{kind}: {count:,} {state}")
    print(f"{len(new):,} members by Roslyn, {len(after['members']):,} by the ledger; {wrong} wrong")
    print(f"{len(after['orphans'])} orphans")
    return wrong


def put(revision: Path, workspace: Path) -> None:
    shutil.rmtree(workspace / "csharp", ignore_errors=True)
    shutil.copytree(revision, workspace / "csharp", ignore=shutil.ignore_patterns(".git", ".autoclaude"))


def measure(older: Path, newer: Path, scratch: Path) -> int:
    oracle, workspace = build_oracle(scratch / "oracle"), scratch / "port"
    put(older, workspace)
    timed(workspace, "init", "--csharp", "csharp")
    wrong, defines = check_modules(workspace)
    old = declared(oracle, workspace, defines)
    timed(workspace, "convert")
    before = timed(workspace, "status", "--members")
    put(newer, workspace)
    wrong_now, defines = check_modules(workspace)
    after = timed(workspace, "status", "--members")
    wrong += wrong_now + compare(old, declared(oracle, workspace, defines), before, after)
    timed(workspace, "next")
    timed(workspace, "next")
    put(older, workspace)
    back = timed(workspace, "status", "--members")
    changed = sum(then != now for then, now in zip(before["members"], back["members"], strict=True))
    print(f"back at the older revision: {changed} members differ from before")
    return wrong + changed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("older", type=Path, help="a folder of C#")
    parser.add_argument("newer", type=Path, help="the same at a later revision")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder, and leave it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.keep or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        sys.exit(measure(arguments.older, arguments.newer, scratch) > 0)


if __name__ == "__main__":
    main()
