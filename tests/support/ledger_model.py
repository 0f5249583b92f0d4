"""A port that is changed at random on both sides, beside a simple model of what the ledger must then say.

Every method holds a number of its own, by which the model finds it in either language whatever it is called.
"""

import copy
import re
import shutil
from dataclasses import dataclass, field
from itertools import count

from support.porting import csproj, snapshot, write_files

_FUNCTION = re.compile(r"^ *(?://[^\n]*\n *)*pub fn (\w+)\([^{]*\{.*?^ *\}\n", re.MULTILINE | re.DOTALL)
_LAYOUTS = (
    "    public static int {name}(int x) => (x ^ {number}) + {value};\n",
    "    // Changed upstream.\n    public   static int\n"
    "        {name}( int x ) =>\n\t(x ^ {number}) /* so */ + {value} ;\n",
)


@dataclass
class Method:
    number: int
    name: str
    owner: int
    value: int = 1
    layout: int = 0
    is_removed: bool = False
    is_skipped: bool = False
    ported_from: tuple[str, int] | None = None
    """Its name and value when its Rust was made. None if it has no Rust."""
    by_hand: list[str] = field(default_factory=list)
    """Text that a person put in its Rust."""

    @property
    def state(self):
        if self.is_skipped:
            return "skipped"
        return (
            "pending" if not self.ported_from else "ported" if self.ported_from == (self.name, self.value) else "stale"
        )


@dataclass
class Class:
    name: str
    file: str


class Port:
    def __init__(self, folder, workspace, random):
        self.folder, self.workspace, self.random = folder, workspace, random
        self._fresh = count(7001)
        self.classes = [Class(f"Kind{at}", f"Kind{at}.cs") for at in range(3)]
        self.methods = []
        self._other_branch = None
        for owner in (0, 0, 1, 1, 2, 2):
            self.add_member(owner)
        self.save()

    def expected(self):
        live = (method for method in self.methods if not method.is_removed)
        return {f"{self.classes[m.owner].name}.{m.name}(int)": m.state for m in live}

    def expected_orphans(self):
        return sorted(self.rust_of(m)[1][1] for m in self.methods if m.is_removed and m.ported_from)

    def rust_of(self, method):
        found = [
            (path, function)
            for path in sorted((self.folder / "rust").rglob("*.rs"))
            for function in _FUNCTION.finditer(path.read_text())
            if re.search(rf"\b{method.number}\b", function[0])
        ]
        assert len(found) == bool(method.ported_from), (method, found)
        return found[0] if found else None

    def save(self):
        shutil.rmtree(self.folder / "App", ignore_errors=True)
        files = {"App/App.csproj": csproj()}
        for at, each in enumerate(self.classes):
            own = (m for m in self.methods if m.owner == at and not m.is_removed)
            body = "".join(_LAYOUTS[m.layout].format(**vars(m)) for m in own)
            files[f"App/{each.file}"] = f"public class {each.name}\n{{\n    public int Id{at};\n{body}}}\n"
        write_files(self.folder, files)

    def step(self):
        changes = [getattr(self, name) for name in sorted(vars(Port)) if name.startswith(("csharp_", "rust_", "do_"))]
        changes.remove(self.rust_of)
        change = self.random.choice([*changes, self.add_member, self.do_convert, self.do_switch_branch])
        if change.__name__.startswith("rust_"):
            if ported := [method for method in self.methods if method.ported_from and not method.is_removed]:
                method = self.random.choice(ported)
                change(method, *self.rust_of(method))
        elif change == self.add_member:
            change(self.random.randrange(len(self.classes)))
        elif live := [method for method in self.methods if not method.is_removed]:
            change(self.random.choice(live))
        self.save()
        return change.__name__

    def add_member(self, owner):
        number = next(self._fresh)
        self.methods.append(Method(number, f"Get{_word(number)}", owner))

    def csharp_edit(self, method):
        method.value += 1

    def csharp_undo_edit(self, method):
        method.value = method.ported_from[1] if method.ported_from else 1

    def csharp_reformat(self, method):
        method.layout = 1 - method.layout

    def csharp_rename(self, method):
        method.name = f"Get{_word(next(self._fresh))}"

    def csharp_move(self, method):
        method.owner = self.random.randrange(len(self.classes))

    def csharp_remove(self, method):
        method.is_removed = True

    def csharp_move_file(self, method):
        self.classes[method.owner].file = f"{self.random.choice(('', 'Deep/'))}File{next(self._fresh)}.cs"

    def csharp_rename_class(self, method):
        self.classes[method.owner].name = f"Kind{next(self._fresh)}"

    def rust_edit(self, method, path, function):
        method.by_hand.append(f"let _mine = {next(self._fresh) + 50_000};")
        _replace(path, function, function[0].replace("{\n", f"{{\n        {method.by_hand[-1]}\n", 1))

    def rust_reformat(self, method, path, function):
        _replace(path, function, function[0].replace(" -> ", "  ->\n        ", 1))

    def rust_rename(self, method, path, function):
        name = f"mine_{next(self._fresh) + 50_000}"
        method.by_hand = [*(text for text in method.by_hand if not text.startswith("fn ")), f"fn {name}("]
        _replace(path, function, function[0].replace(f"fn {function[1]}(", f"fn {name}(", 1))

    def rust_move(self, method, path, function):
        _replace(path, function, "")
        target = self.folder / f"rust/src/moved_{next(self._fresh)}.rs"
        target.write_text(function[0])
        method.by_hand.append("")

    def rust_move_file(self, method, path, function):
        name = f"file_{next(self._fresh)}"
        path.rename(path.with_stem(name))
        for other in (self.folder / "rust").rglob("*.rs"):
            other.write_text(other.read_text().replace(f"mod {path.stem};", f"mod {name};"))

    def rust_delete(self, method, path, function):
        _replace(path, function, "")
        method.ported_from, method.by_hand = None, []

    def do_convert(self, _):
        self.workspace.porting.convert([])
        for method in self.methods:
            if not (method.is_removed or method.is_skipped or method.by_hand):
                method.ported_from = method.name, method.value

    def do_skip(self, method):
        if not method.is_skipped:
            self.workspace.tracking.mark("skipped", [method.name], "not needed")
            method.is_skipped = True

    def do_mark_up_to_date(self, method):
        if method.ported_from and method.by_hand:
            self.workspace.tracking.mark("ported", [method.name])
            method.ported_from, method.is_skipped = (method.name, method.value), False

    def do_switch_branch(self, _):
        """As git does it: the files change and the memory does not. A decision to skip holds on every branch."""
        here = copy.deepcopy((self.classes, self.methods)), snapshot(self.folder / "rust")
        if self._other_branch:
            skipped = {method.number: method.is_skipped for method in self.methods}
            (self.classes, self.methods), rust = self._other_branch
            for method in self.methods:
                method.is_skipped = skipped.get(method.number, method.is_skipped)
            shutil.rmtree(self.folder / "rust")
            write_files(self.folder / "rust", rust)
        self._other_branch = here


def _word(number):
    return "".join("abcdefghij"[int(digit)] for digit in str(number)).capitalize()


def _replace(path, function, text):
    path.write_text(function.string[: function.start()] + text + function.string[function.end() :])
