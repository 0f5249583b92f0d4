"""Records what each catalogue example prints on real .NET, in tests/catalogue/recorded/."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from autoclaude.catalogue.loader import FOLDER, Area, read_area
from autoclaude.errors import AutoClaudeError

RECORDED = Path(__file__).resolve().parent.parent / "tests" / "catalogue" / "recorded"
NAMESPACES = (
    "System System.Buffers System.Buffers.Binary System.Collections System.Collections.Concurrent "
    "System.Collections.Frozen System.Collections.Generic System.Collections.Immutable System.Collections.ObjectModel "
    "System.Diagnostics System.Globalization System.IO System.Linq System.Net System.Numerics "
    "System.Runtime.InteropServices System.Security.Cryptography System.Text System.Text.RegularExpressions "
    "System.Threading System.Threading.Channels System.Threading.Tasks"
)
# These areas need assemblies from outside the SDK.
FRAMEWORKS = {"asserts_mstest": "Microsoft.VisualStudio.TestTools.UnitTesting", "asserts_xunit": "Xunit"}
# Each example runs in an empty folder of its own, with no input.
RUNNER = """
static class Runner {
    static void Main(string[] args) {
        var results = new List<Dictionary<string, string>>();
        Console.SetIn(TextReader.Null);
        Console.SetError(TextWriter.Null);
        for (int i = 0; typeof(Examples).GetMethod($"Example{i}") is { } example; i++) {
            Directory.SetCurrentDirectory(Directory.CreateDirectory(Path.Combine(args[0], $"{i}")).FullName);
            var output = new StringWriter { NewLine = "\\n" };
            Console.SetOut(output);
            string error = null;
            try { (example.Invoke(null, null) as Task)?.Wait(); }
            catch (Exception e) { error = $"{e.InnerException.GetType().Name}: {e.InnerException.Message}"; }
            results.Add(new() { ["output"] = output.ToString(), ["error"] = error });
        }
        File.WriteAllText(Path.Combine(args[0], "results.json"), System.Text.Json.JsonSerializer.Serialize(results));
    }
}
"""


class DotNet:
    """Compiles with csc itself, which needs no package feed."""

    def __init__(self, assemblies: Sequence[Path] = ()) -> None:
        self._assemblies = assemblies
        program = shutil.which("dotnet", path=os.environ.get("DOTNET_ROOT")) or shutil.which("dotnet")
        if program is None:
            raise AutoClaudeError("The .NET SDK was not found. Put dotnet on PATH, or set DOTNET_ROOT.")
        self._program = Path(program).resolve()
        self._compiler = self._newest("sdk/*/Roslyn/bincore/csc.dll")
        self._references = self._newest("packs/Microsoft.NETCore.App.Ref/*/ref/net*")

    def run(self, source: Path) -> None:
        """Builds the program and runs it, with its folder as the argument."""
        assembly = source.with_suffix(".dll")
        copies = [shutil.copy(path, source.parent) for path in self._assemblies]
        references = (f"-r:{path}" for path in (*self._references.glob("*.dll"), *copies))
        self._call(self._compiler, "-nologo", "-warn:0", "-define:DEBUG", f"-out:{assembly}", *references, source)
        framework = {"name": "Microsoft.NETCore.App", "version": self._references.name.removeprefix("net") + ".0"}
        source.with_suffix(".runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {"framework": framework}}))
        self._call(assembly, source.parent)

    def _newest(self, pattern: str) -> Path:
        root = self._program.parent
        found = sorted(root.glob(pattern), key=lambda path: [int(n) for n in re.findall(r"\d+", str(path))])
        if not found:
            raise AutoClaudeError(f"{root} has no {pattern}. Set DOTNET_ROOT to a full .NET SDK.")
        return found[-1]

    def _call(self, *arguments: str | Path) -> None:
        settings = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "TZ": "UTC"}
        done = subprocess.run([self._program, *arguments], env=os.environ | settings, capture_output=True, text=True)
        if done.returncode:
            raise AutoClaudeError((done.stdout + done.stderr).strip())


def program_text(examples: Sequence[tuple[str, str]], framework: str = "") -> str:
    """A method per example. `#line` makes the compiler's errors name the entry."""
    lines = [f"using {namespace};" for namespace in f"{NAMESPACES} {framework}".split()]
    lines += [RUNNER, "static class Examples {"]
    for index, (entry_id, example) in enumerate(examples):
        result = "async Task" if re.search(r"\bawait\b", example) else "void"
        label = entry_id.replace('"', "'")
        lines += [f"public static {result} Example{index}() {{", f'#line 1 "{label} "', example, "}"]
    return "\n".join([*lines, "}"])


def record(dotnet: DotNet, area: Area) -> None:
    if lacking := [entry.id for entry in area.entries if not entry.example]:
        raise AutoClaudeError("Add an example to:\n" + "\n".join(lacking))
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "examples.cs")
        examples = [(entry.id, entry.example) for entry in area.entries]
        source.write_text(program_text(examples, FRAMEWORKS.get(area.name, "")), encoding="utf-8")
        try:
            dotnet.run(source)
        except AutoClaudeError as error:
            raise AutoClaudeError(str(error).replace(scratch + os.sep, "")) from error
        results = json.loads(Path(scratch, "results.json").read_text(encoding="utf-8"))
    rows, faults = [], []
    for entry, result in zip(area.entries, results, strict=True):
        if result["error"] or not result["output"]:
            faults.append(f"{entry.id}: {result['error'] or 'the example prints nothing'}")
        recording = json.dumps({"example": entry.example, "output": result["output"]}, ensure_ascii=False)
        rows.append(f"  {json.dumps(entry.id)}: {recording}")
    if faults:
        raise AutoClaudeError("\n".join(faults))
    RECORDED.mkdir(exist_ok=True)
    (RECORDED / f"{area.name}.json").write_bytes(("{\n" + ",\n".join(rows) + "\n}\n").encode())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", help="catalogue files, without .toml; all of them by default")
    parser.add_argument("--reference", type=Path, action="append", default=[], help="a test framework's assembly")
    options = parser.parse_args()
    known = sorted(path.stem for path in FOLDER.glob("*.toml"))
    status = 0
    for name in options.areas or [name for name in known if options.reference or name not in FRAMEWORKS]:
        if name not in known:
            parser.error(f"there is no area {name}; choose from {', '.join(known)}")
        try:
            area = read_area(FOLDER / f"{name}.toml")
            record(DotNet(options.reference), area)
            print(f"{name}: recorded {len(area.entries)} examples")
        except AutoClaudeError as error:
            print(f"{name}: not recorded\n{error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
