"""Makes `docs/editor.png` in real VS Code. It needs what the editor tests need."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from editor.workbench import CHECKOUT, CHROMIUM_FLAGS, INSTALLED_SERVER, CodeServer, warehouse, window_on
from support.porting import edit, run


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on PATH. See docs/development.md.")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        home, folder = Path(scratch), warehouse(Path(scratch, "warehouse"))
        run(folder, "init")
        run(folder, "convert", "Shipping.cs", "Returns.cs", "Pricing.cs")
        edit(folder / "Shipping.cs", "5000", "7500")
        code_server = CodeServer(program("code-server"), home)
        code_server.install_extension(program("npm"))
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=CHROMIUM_FLAGS)
        with window_on(browser, code_server, home, folder, INSTALLED_SERVER) as window:
            window.use_theme("dark")
            window.open_file("Shipping.cs")
            window.lens("Shipping.cs", "drafted").click()
            window.focused("shipping.rs").wait_for()
            window.select(folder / "rust/src/shipping.rs", 'todo!("Carrier.Quote(grams)")')
            window.page.keyboard.insert_text("carrier::quote(grams)")
            window.progress.click()
            window.row("StockItem").first.wait_for()
            window.editor("shipping.rs").click()
            window.page.keyboard.press("Control+s")
            window.row("Carrier.Quote(").wait_for()
            window.lens("Shipping.cs", "drafted").wait_for(state="detached")
            window.notifications.filter(has_text="Learned").wait_for()
            window.page.wait_for_timeout(1500)
            window.page.screenshot(path=CHECKOUT / "docs/editor.png")


if __name__ == "__main__":
    main()
