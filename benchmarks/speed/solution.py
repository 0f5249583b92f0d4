"""Work on the whole solution, and how it grows."""

import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
import tree_sitter_c_sharp
from ast_grep_py import SgRoot
from measuring import EXAMPLE, Row, autoclaude, python, seconds, sources_in, typical
from tree_sitter import Language, Parser

from autoclaude.catalogue.lessons import Lesson
from autoclaude.csharp.binder import bind
from autoclaude.interpreter import heavy
from autoclaude.patterns.places import Places

RUST = "rust-port"

_PARSING = "bare parsing"
_STATUS = """\
import gc, os, sys, time
from pathlib import Path
from autoclaude.workspace import Workspace
gc.set_threshold(100_000)
porting = Workspace(Path(sys.argv[1])).porting
started = time.perf_counter()
porting.status(analyse=False)
print(time.perf_counter() - started, flush=True)
os._exit(0)
"""


def bare_parsing(folder: Path) -> float:
    files, parser = [source.file for source in sources_in(folder)], Parser(Language(tree_sitter_c_sharp.language()))
    return typical(lambda: [parser.parse(file.read_bytes()).root_node.type for file in files], 3)


def index(folder: Path) -> Iterator[Row]:
    """The modules, every file's members and their states: what the server works out when it starts."""
    bare = bare_parsing(folder)
    autoclaude(folder, "init", "--rust", RUST)
    first, *again = (float(python("-c", _STATUS, folder)) for _ in range(4))
    yield Row("First index", first, bare, _PARSING, 6)
    yield Row("Reopening it unchanged, beyond start-up", median(again), bare, _PARSING, 0.5)


def convert(folder: Path) -> Iterator[Row]:
    autoclaude(folder, "init", "--rust", RUST)
    yield Row("Converting it whole", seconds(lambda: autoclaude(folder, "convert")), bare_parsing(folder), _PARSING, 30)


def places(folder: Path) -> Iterator[Row]:
    """The lessons are of the hundred methods that are called most with one argument. Both sides have parsed already."""
    files = {source.key: source.parsed for source in sources_in(folder)}
    texts = [parsed.source.decode() for parsed in files.values()]
    called = Counter(name for text in texts for name in re.findall(r"\.([A-Z]\w+)\(\w+\)", text))
    names = [name for name, _ in called.most_common(100)]
    lessons = [Lesson(name, f"$x.{name}($y)", "$x.taught($y)") for name in names]
    roots = [SgRoot(text, "csharp").root() for text in texts]

    def search() -> None:
        for text, root in zip(texts, roots, strict=True):
            if present := [name for name in names if f".{name}(" in text]:
                contexts = (f"class C {{ void M() {{ _ = $X.{name}($Y); }} }}" for name in present)
                root.find_all(any=[{"pattern": {"context": c, "selector": "invocation_expression"}} for c in contexts])

    best, found = typical(search, 3), list[Places]()

    @heavy
    def count() -> None:
        found[:] = found or [Places(bind(files), files)]
        found[0].of_lessons(names, lessons)

    yield Row(f"Counting the places of {len(names)} lessons, with binding", seconds(count), best, "ast-grep", 0.5)
    yield Row("The same again, once it is bound", typical(count, 3), best, "ast-grep", 0.5)


def _copies_of_example(folder: Path, count: int) -> None:
    for number in range(count):
        for file in (file for file in EXAMPLE.rglob("*.cs") if "Main(" not in file.read_text(encoding="utf-8")):
            text = file.read_text(encoding="utf-8").replace("Warehouse", f"Warehouse{number}")
            (folder / f"Copy{number}{file.name}").write_text(text, encoding="utf-8")


def _one_class(folder: Path, count: int) -> None:
    method = (
        "    public int Step{0}(int x)\n    {{\n        items.Add(x + {0});\n        return Step{1}(x) + 1;\n    }}\n"
    )
    methods = "".join(method.format(number, number // 2) for number in range(count * 50))
    (folder / "Long.cs").write_text(f"public class Long\n{{\n    List<int> items = new();\n{methods}}}\n", "utf-8")


def _conversion(write: Callable[[Path, int], None], count: int) -> tuple[float, float]:
    """Its seconds, and the most megabytes that its main process had."""
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch), count)
        autoclaude(Path(scratch), "init")
        started, most = time.perf_counter(), 0
        command = [sys.executable, "-m", "autoclaude", "-C", scratch, "convert"]
        with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    most = max(most, process.memory_info().rss)
                time.sleep(0.02)
        if process.returncode:
            sys.exit("The conversion failed.")
        return time.perf_counter() - started, most / 1e6


def scaling(_: Path) -> Iterator[Row]:
    """On made-up code: 3 and 30 copies of the example, and a class of 150 and 1,500 methods."""
    for name, write in (("the solution", _copies_of_example), ("one file", _one_class)):
        (small_time, small_size), (time_, size) = _conversion(write, 3), _conversion(write, 30)
        yield Row(f"Ten times {name}: `convert`", time_, small_time, "a tenth", 12)
        yield Row(f"Ten times {name}: its memory", size, small_size, "a tenth", 12, "MB")
