"""A translator that has taken over an earlier one's work gives what a new one would."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from autoclaude import workers
from autoclaude.catalogue.lessons import Lesson
from autoclaude.syntax.outline import members
from autoclaude.syntax.parsing import parse
from autoclaude.translate import translator as translator_module
from autoclaude.translate.contract import Inputs, Unit
from autoclaude.translate.translator import Translator
from support import edits

WAREHOUSE = Path(__file__).parents[2] / "examples" / "warehouse"
SHELF = """\
public class Shelf : Vendor.Furniture
{
    private readonly List<string> names = new();
    private int cursor, slots;

    public Shelf(int start)
    {
        slots = start * 4;
    }

    public string? Label { get; set; }

    public int Weigh(int count)
    {
        int total = count * 2;
        if (Label == null) return 0;
        Console.WriteLine("weighing " + Label);
        return total + Vendor.Fee(1);
    }

    public string Next()
    {
        cursor = cursor + 1;
        return names[cursor];
    }

    public int Unknown() => Vendor.Score(2);
}
"""
SHOP = """\
public static class Shop
{
    public static int Sell(Shelf shelf)
    {
        try { return shelf.Weigh(3); } catch (DivideByZeroException) { return 0; }
    }
}
"""


@pytest.fixture(autouse=True)
def without_rustfmt(monkeypatch):
    monkeypatch.setenv("PATH", "")


def inputs_of(texts, **more):
    return Inputs(
        [Unit(path, parse(text), "port", (f"m{at}",)) for at, (path, text) in enumerate(texts.items())], **more
    )


def with_text(inputs, path, text):
    return replace(inputs, units=[replace(u, parsed=parse(text)) if u.path == path else u for u in inputs.units])


def everything(translator, inputs):
    return [draft for unit in inputs.units for draft in translator.drafts(unit.path)]


def drafted(inputs):
    translator = Translator(inputs)
    everything(translator, inputs)
    return translator


def shelf_inputs():
    return inputs_of({"Shelf.cs": SHELF, "Shop.cs": SHOP}, lessons=[Lesson("fee", "Vendor.Fee($x)", "fee($x)")])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("count * 2", "count * 3 + cursor"),
        ("count * 2;", "count * 2;\n\n        // Twice.\n        for (int i = 0; i < count; i++) total += i;"),
        ("total", "sum"),
        ("slots = start * 4;", "// In quarters.\n        int step = 4;\n        slots = start * step;"),
        ('"weighing "', '"heavy "'),
        ("Vendor.Fee(1)", "Vendor.Fee(count)"),
        ("Vendor.Score(2)", "\n            Vendor.Score(4)"),
        ("(2);\n}\n", "(2);\n}\n// The end.\n"),
    ],
)
def test_an_edit_that_nothing_else_can_see_keeps_the_analysis(old, new):
    before = shelf_inputs()
    after = with_text(before, "Shelf.cs", SHELF.replace(old, new))
    warm = drafted(before).after(after)
    assert warm is not None
    assert everything(warm, after) == everything(Translator(after), after)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("count * 2", "2 / count"),
        ("cursor + 1", "cursor - 1"),
        ("slots = start * 4;", "if (start < 0) return;\n        slots = start * 4;"),
        ("int total", "count += 1;\n        int total"),
        ("if (Label == null) return 0;", "if (Label == null) total = 0;"),
        ("return names[cursor];", "return null;"),
        ("Weigh(int count)", "Weigh(long count)"),
        ("count * 2;", "count * ;"),
    ],
)
def test_an_edit_that_bears_on_other_code_is_left_to_a_new_analysis(old, new):
    before = shelf_inputs()
    assert drafted(before).after(with_text(before, "Shelf.cs", SHELF.replace(old, new))) is None


def test_an_edit_moves_nothing_that_came_from_another_part_of_a_class():
    first = """partial class Till
{
    static int Open() { return 1; }
    static int opened = Open() + closed++;
    public bool Equals(Till? other) { return other != null; }
}"""
    before = inputs_of({"A.cs": first, "B.cs": "partial class Till { static int closed = Vendor.Count(); }"})
    for old in ("return 1;", "return other"):
        after = with_text(before, "A.cs", first.replace(old, f"/* Why. */ {old}"))
        assert everything(drafted(before).after(after), after) == everything(Translator(after), after)


def test_the_earlier_translator_still_gives_its_own_drafts():
    before = shelf_inputs()
    earlier = Translator(before)
    earlier.drafts("Shop.cs")
    earlier.after(with_text(before, "Shelf.cs", SHELF.replace("* 2", "* 3")))
    assert everything(earlier, before) == everything(Translator(before), before)


def test_new_pins_and_names_give_what_a_new_translator_would():
    before = shelf_inputs()
    pins = {"Shelf.Next()": {"functions": {"method Next/0": {"optional": ["return"], "fallible": True}}}}
    for after in (replace(before, pins=pins), replace(before, names={"Shelf.Weigh(int)": "heft"})):
        warm = drafted(before).after(after)
        assert everything(warm, after) == everything(Translator(after), after) != everything(Translator(before), before)


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_give_what_a_new_translator_would(seed):
    random = Random(seed)
    inputs = inputs_of({file.name: file.read_text(encoding="utf-8") for file in sorted(WAREHOUSE.rglob("*.cs"))})
    translator, kept = drafted(inputs), 0
    while kept < 5:
        unit, member = random.choice([(u, m) for u in inputs.units for m in members(u.parsed) if m.has_body])
        if (text := edits.edited(member, random)) is not None:
            inputs = with_text(inputs, unit.path, text)
            cold, warm = drafted(inputs), translator.after(inputs)
            assert warm is None or everything(warm, inputs) == everything(cold, inputs)
            translator, kept = warm or cold, kept + (warm is not None)


def test_drafts_from_other_cores_are_the_same(monkeypatch):
    monkeypatch.setattr(translator_module, "_BYTES_IN_A_BATCH", 0)
    monkeypatch.setattr(workers, "_free_cores", lambda: 2 if workers.sys.platform == "linux" else 1)
    inputs = inputs_of({"Shelf.cs": SHELF, "Shop.cs": SHOP, "More.cs": "class More { int One() => 1; }"})
    translator, paths = Translator(inputs), [unit.path for unit in inputs.units]
    assert list(translator.draft_ahead(paths)) == paths
    assert everything(translator, inputs) == everything(Translator(inputs), inputs)
