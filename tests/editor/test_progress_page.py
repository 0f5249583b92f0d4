"""The page that `status --html` writes, in Chromium."""

from contextlib import closing
from pathlib import Path

import pytest

from autoclaude.workspace import Workspace
from support.porting import FEE, TOTAL, bank, csproj, edit, write_files

SCREENSHOTS = Path(__file__).resolve().parents[2] / "build" / "screenshots"
REASON = '<img src=x onerror="document.title=1"> & co'


@pytest.fixture(scope="module")
def page_file(tmp_path_factory):
    folder = bank(tmp_path_factory.mktemp("bank"))
    for name in ("Teller", "R&D"):
        code = f"public class {name[0]}<X> {{ public bool Less(int a) => a < 1; public int Old() => 2; }}"
        write_files(folder, {f"{name}/{name}.csproj": csproj("Bank"), f"{name}/Desk.cs": code})
    Workspace.initialise(folder, None, [])
    with closing(Workspace(folder)) as workspace:
        workspace.porting.status()
        workspace.porting.convert([folder / "Bank", folder / "Teller"])
        workspace.tracking.mark("skipped", ["R.Old"], REASON)
        edit(folder / "Bank/Account.cs", "=> 5", "=> 1 < 2 ? 6 : 7")
        edit(folder / "Bank/Account.cs", "public int Total(int amount) => amount + Fee();", "")
        workspace.tracking.write_page(workspace.porting.status(analyse=False), folder / "out/progress.html")
    return folder / "out/progress.html"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 1100), ("light", 400)])
def test_the_page_stands_alone_and_shows_the_port(browser, expect, page_file, scheme, width):
    with browser.new_context(color_scheme=scheme, viewport={"width": width, "height": 800}) as context:
        page, requests, complaints = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(page_file.as_uri())
        expect(page.locator("header")).to_contain_text("50% ported to Rust: 4 of 8 members")
        boxes = {name: page.locator("#map a", has_text=name).bounding_box() for name in ("Bank", "Teller", "R&D")}
        assert boxes["Bank"]["y"] + boxes["Bank"]["height"] < boxes["Teller"]["y"] == boxes["R&D"]["y"]
        expect(page.locator("#map .edge")).to_have_count(2)
        expect(page.locator("#timeline circle")).to_have_count(4)
        expect(page.locator("article", has_text=FEE).locator("ins")).to_contain_text("1 < 2 ? 6 : 7")
        expect(page.locator("section", has_text="Orphans")).to_contain_text(TOTAL)
        page.locator("#map a", has_text="R&D").click()
        page.locator(":target summary").click()
        expect(page.get_by_text(REASON)).to_be_visible()
        expect(page.get_by_text("R<X>.Less(int)")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (background == "rgb(255, 255, 255)") == (scheme == "light")
        assert (requests, complaints) == ([page_file.as_uri()], [])
        page.screenshot(path=SCREENSHOTS / f"progress-page-{scheme}-{width}.png", full_page=True)
