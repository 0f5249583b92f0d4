"""Makes one program of some catalogue examples, and runs each."""

import re
from pathlib import Path

RECORDED = Path(__file__).parent.parent / "catalogue" / "recorded"
FRAMEWORKS = {"asserts_mstest": "using Microsoft.VisualStudio.TestTools.UnitTesting;", "asserts_xunit": "using Xunit;"}


def program_of(area):
    methods, cases = [], []
    for index, entry in enumerate(area.entries):
        waits = re.search(r"\bawait\b", entry.example)
        methods.append(f"static {'async Task' if waits else 'void'} Example{index}() {{\n{entry.example}\n}}")
        cases.append(f'case "{index}": {"await " if waits else ""}Example{index}(); break;')
    result = "async Task" if any("await" in case for case in cases) else "void"
    main = f"static {result} Main(string[] args) {{ switch (args[0]) {{ {' '.join(cases)} }} }}"
    return "\n".join([FRAMEWORKS.get(area.name, ""), "static class Examples {", *methods, main, "}"])


def outputs_of(converted, area):
    for index, entry in enumerate(area.entries):
        folder = converted.folder / "runs" / str(index)
        folder.mkdir(parents=True)
        done = converted.run(str(index), folder=folder)
        yield entry.id, done.stdout.decode() + ("" if done.returncode == 0 else done.stderr.decode())
