"""What only shows in a solution: several crates, and classes that are spread over files."""

from support.porting import cargo, csproj, run_json, write_files
from support.tools import require

ENGINE = """
public partial class Engine : System.IDisposable
{
    public int Fuel = 3;
    public virtual int Burn() => Spare() + Rate();
    public void Dispose() { }
}
public partial class Turbo : Engine { }
"""
ENGINE_PARTS = """
public partial class Engine
{
    public class Tank { public int Level = 2; }
    private readonly Tank tank = new();
    private int Spare() => tank.Level + Fuel;
    public virtual int Rate() => 10;
}
public partial class Turbo
{
    public override int Rate() => base.Rate() * int.Parse("2");
}
"""
APP = """
System.IDisposable[] parts = [new Horn(), new Turbo()];
foreach (var part in parts) part.Dispose();
Engine[] engines = [new Engine(), new Turbo()];
try
{
    foreach (var engine in engines) System.Console.Write($"{Gauge.Checked(engine.Burn())} {engine.Rate()} ");
}
catch (System.Exception error)
{
    System.Console.Write(error.Message);
}
class Horn : System.IDisposable { public void Dispose() => System.Console.Write("off "); }
"""
GAUGE = """
public static class Gauge { public static int Checked(int n) => n < 20 ? n : throw new System.Exception("high"); }
"""


def test_partial_classes_and_sibling_libraries_build(tmp_path):
    files = {
        "App/App.csproj": csproj("Gauges", "Motors"),
        "App/Program.cs": APP,
        "Gauges/Gauges.csproj": csproj(),
        "Gauges/Gauge.cs": GAUGE,
        "Motors/Motors.csproj": csproj(),
        "Motors/Engine.cs": ENGINE,
        "Motors/Engine.Parts.cs": ENGINE_PARTS,
    }
    run_json(write_files(tmp_path, files), "init")

    assert run_json(tmp_path, "convert")["gaps"] == []
    assert cargo(require("cargo"), tmp_path / "rust", "run") == "off 15 10 high"
