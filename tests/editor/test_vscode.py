"""The main job, in real VS Code with the packaged extension and the real server."""

import json
import re
import sqlite3
from contextlib import closing

from editor.workbench import eventually
from support.porting import edit, run

SETTING = "autoclaude.server.command"


def line_of(file, text):
    return next(number for number, line in enumerate(file.read_text().splitlines(), 1) if text in line)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def stored_editors(workspace):
    with closing(sqlite3.connect(workspace / ".autoclaude" / "memory.db")) as database:
        return [
            editor for (row,) in database.execute("SELECT editors FROM session_state") for editor in json.loads(row)
        ]


def test_a_member_is_ported_and_the_session_comes_back(new_window, workspace, expect):
    with new_window(workspace) as window:
        expect(window.progress).to_contain_text(re.compile(r"Warehouse: 0/\d+ ported"))
        window.open_file("Pricing.cs")
        window.go_to(line_of(workspace / "Pricing.cs", "long LineTotal"), 26)
        actions = window.code_actions().filter(has_text="Rust")
        window.screenshot("1-code-actions")
        window.choose(actions.first)

        expect(window.editor("pricing.rs")).to_contain_text("pub fn line_total(")
        expect(window.progress).to_contain_text(re.compile(r"Warehouse: [1-9]\d*/\d+ ported"))
        window.screenshot("2-accepted")
        window.run("File: Save All Files")
        eventually(lambda: any("pub fn line_total(" in file.read_text() for file in workspace.rglob("pricing.rs")))
        progress = window.progress.inner_text()

        window.reload()
        expect(window.progress).to_have_text(progress)
        expect(window.tabs).to_have_text(["Pricing.cs", "pricing.rs"])

        window.open_file("Barcode.cs")
        window.go_to(17, 13)
        eventually(lambda: {"file": "Barcode.cs", "line": 16, "character": 12} in stored_editors(workspace))

    # This VS Code has never seen the folder, so only the memory can bring the session back.
    with new_window(workspace) as window:
        expect(window.tabs).to_have_text(["Pricing.cs", "pricing.rs", "Barcode.cs"])
        expect(window.active_tab).to_have_text("Barcode.cs")
        expect(window.cursor).to_have_text("Ln 17, Col 13")
        expect(window.progress).to_have_text(progress)
        window.screenshot("3-resumed")
        window.tabs.filter(has_text="Pricing.cs").click()
        expect(window.cursor).to_have_text(f"Ln {line_of(workspace / 'Pricing.cs', 'long LineTotal')}, Col 26")
        expect(window.notifications).to_have_count(0)


def test_one_undo_takes_back_the_whole_edit(new_window, workspace, expect):
    run(workspace, "init")
    run(workspace, "convert", "Pricing.cs")

    with new_window(workspace) as window:
        expect(window.progress).to_contain_text("ported")
        progress = window.progress.inner_text()
        window.open_file("StockItem.cs")
        window.go_to(line_of(workspace / "StockItem.cs", "int Pick"), 17)
        window.choose(window.code_actions().filter(has_text="Rust").first)
        expect(window.editor("stock_item.rs")).to_contain_text("pub fn pick(")
        expect(window.progress).not_to_have_text(progress)

        window.page.keyboard.press("Control+z")

        expect(window.progress).to_have_text(progress)
        # Which tab comes to the front when the undone file closes is up to VS Code.
        window.open_file("main.rs")
        expect(window.editor("main.rs")).to_contain_text("mod pricing")
        window.run("File: Save All Files")
        eventually(lambda: "stock_item" not in (workspace / "rust/src/main.rs").read_text())
        assert not (workspace / "rust/src/stock_item.rs").exists()


def test_looking_around_and_previewing_create_no_files(new_window, workspace, expect):
    before = contents(workspace)

    with new_window(workspace) as window:
        expect(window.progress).to_contain_text("Warehouse: 0/")
        window.open_file("StockItem.cs")
        window.go_to(line_of(workspace / "StockItem.cs", "int Pick"), 17)
        window.run("AutoClaude: Show Rust for Selection")

        expect(window.editor("Rust.rs")).to_contain_text("pub fn pick(&mut self")
        expect(window.editor("StockItem.cs")).to_be_visible()
        window.screenshot("4-preview")
        # Reloading makes the extension send what it holds back, and shuts the server down in good order.
        window.reload()
        expect(window.progress).to_contain_text("Warehouse: 0/")

    assert contents(workspace) == before


def test_a_conflict_with_a_pin_is_listed_among_the_problems(new_window, workspace, expect):
    run(workspace, "init")
    run(workspace, "convert")

    with new_window(workspace) as window:
        window.open_file("Pricing.cs")
        window.run("View: Focus Problems")
        edit(workspace / "Pricing.cs", "public static int Discount", "public static long Discount")

        expect(window.page.locator(".markers-panel")).to_contain_text("Pricing.Discount(int): Conflicts with its pin")
        expect(window.progress).to_contain_text("1 stale")
        window.screenshot("6-conflict")


def test_a_workspace_must_be_trusted_and_cannot_name_the_server(new_window, workspace, expect):
    (workspace / ".vscode").mkdir()
    (workspace / ".vscode" / "settings.json").write_text(json.dumps({SETTING: ["named-by-the-workspace"]}))

    with new_window(workspace, {SETTING: ["not-installed", "serve"]}, ask_for_trust=True) as window:
        window.page.get_by_role("button", name="No, I don't trust").click()
        window.open_file("Pricing.cs")
        expect(window.progress).to_have_count(0)

        window.run("Workspaces: Manage Workspace Trust")
        window.page.get_by_role("button", name="Trust", exact=True).click()

        expect(window.notifications).to_have_count(1)
        expect(window.notifications).to_contain_text('Could not start "not-installed serve"')
        expect(window.notifications).to_contain_text(SETTING)
        expect(window.progress).to_have_text("AutoClaude")
        window.screenshot("5-no-server")
