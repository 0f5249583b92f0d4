import pytest

from autoclaude.port.selection import Lines
from autoclaude.workspace import Workspace
from support.adoption import half_a_port


class Port:
    def __init__(self, folder):
        self.folder = folder
        self.csharp, self.rust = half_a_port(folder)
        self.meter_cs, self.meter_rs = self.csharp / "Grid/Meter.cs", self.rust / "src/meter.rs"
        self.workspace = Workspace(self.csharp)

    def adopt(self, **options):
        return self.workspace.adopting.adopt(self.rust, **options)

    def states(self):
        return {short(each.name): each.state for each in self.workspace.porting.status(analyse=False).members}

    def pairs(self):
        return {short(pair.member): pair for pair in self.workspace.adopting.review().pairs}

    def suggest(self, text):
        line = self.meter_cs.read_text().partition(text)[0].count("\n") + 1
        return self.workspace.porting.suggest(self.meter_cs, Lines(line, line)).suggestions[0]


def short(name):
    return name.removeprefix("Grid.").removeprefix("Meter.").partition("(")[0] + "()" * name.endswith("Meter(string)")


@pytest.fixture
def port(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    made = Port(tmp_path)
    yield made
    made.workspace.close()
