import runpy
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_page_lists_todays_catalogue():
    generated = runpy.run_path(str(ROOT / "scripts" / "list_library.py"))["page"]()
    assert "`TryGetValue`" in generated
    assert (ROOT / "docs" / "library.md").read_text(encoding="utf-8") == generated, "run scripts/list_library.py"
