"""Real VS Code, with the packaged extension and the real server."""

import json
import os
import re
import signal
import sqlite3
import sys
from contextlib import closing

from editor.workbench import INSTALLED_SERVER, eventually, warehouse
from support.porting import edit, run

SETTING = "autoclaude.server.command"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def holds(file, text):
    return file.exists() and text in file.read_text()


def stored_session(workspace):
    with closing(sqlite3.connect(workspace / ".autoclaude" / "memory.db")) as database:
        rows = database.execute("SELECT editors, active_editor FROM session_state").fetchall()
    return [(each["file"], each["line"], active) for editors, active in rows for each in json.loads(editors)]


def test_the_whole_story_from_a_fresh_profile(new_window, workspace, expect):
    shipping, returns = workspace / "rust/src/shipping.rs", workspace / "rust/src/returns.rs"
    with new_window(workspace, {}) as window:
        window.open_file("Returns.cs")
        expect(window.notifications).to_contain_text("Setting up AutoClaude")
        window.screenshot("story-1-setting-up")
        expect(window.progress).to_contain_text("Warehouse: 0/")

        for name, rust in (("Returns", returns), ("Shipping", shipping)):
            window.focus_group(1)
            window.open_file(f"{name}.cs")
            window.go_to(3, 22)
            window.act(f"Convert {name} to Rust")
            expect(window.focused(rust.name)).to_contain_text("todo!")
            eventually(lambda rust=rust: holds(rust, "todo!"))
        expect(window.lens("Shipping.cs", "drafted → ")).to_be_visible()

        window.select(shipping, 'todo!("Carrier.Quote(grams)")')
        window.run("Show or Focus Hover")
        expect(window.hover).to_contain_text("Gap: Carrier.Quote(grams)")
        window.screenshot("story-3-gap")
        window.page.keyboard.insert_text("carrier::quote(grams)")
        window.page.keyboard.press("Control+s")
        assert "1 other place" in window.told("Learned Carrier.Quote(")
        window.screenshot("story-4-learned")
        window.run("Notifications: Clear All Notifications")
        eventually(lambda: holds(returns, "carrier::quote(grams + 120)"))

        window.lens("shipping.rs", "C#: Shipping.IsFree").click()
        expect(window.focused("Shipping.cs")).to_be_visible()
        window.select(workspace / "Shipping.cs", "5000")
        window.page.keyboard.insert_text("7500")
        expect(window.progress).to_contain_text("1 stale")
        expect(window.lens("Shipping.cs", "stale → ")).to_be_visible()
        window.page.keyboard.press("Control+s")
        window.progress.click()
        expect(window.row("Shipping.IsFree(long)").first).to_contain_text("stale")
        expect(window.row("Carrier.Quote(")).to_be_visible()
        expect(window.row("Working out")).to_have_count(0)
        window.screenshot("story-5-stale")
        window.lens("Shipping.cs", "Show what changed").click()
        expect(window.page.locator(".monaco-diff-editor")).to_contain_text("cents >= 5000")
        window.screenshot("story-6-changes")
        window.active_tab.click(button="middle")
        window.lens("Shipping.cs", "Mark as up to date").click()
        expect(window.progress).not_to_contain_text("stale")

        window.focus_group(2)
        window.go_to(2, 3)
        window.focus_group(1)
        window.go_to(7, 9)
        active = "Shipping.cs"
        eventually(lambda: {(active, 6, active), ("rust/src/shipping.rs", 1, active)} <= set(stored_session(workspace)))

    # VS Code was killed and remembers no tabs, so only the memory can bring the session back.
    moved = workspace.rename(workspace.with_name("moved"))
    edit(moved / "Returns.cs", "900", "1200")
    (moved / "rust/src/returns.rs").rename(moved / "rust/src/refunds.rs")
    with new_window(moved, {}) as window:
        expect(window.tabs).to_have_text(["Returns.cs", "Shipping.cs", "shipping.rs"])
        expect(window.meanwhile).to_contain_text("Went stale meanwhile: Returns.IsRefunded(long)")
        expect(window.focused("Shipping.cs")).to_be_visible()
        expect(window.cursor).to_have_text("Ln 7, Col 9")
        expect(window.groups).to_have_count(2)
        expect(window.notifications).to_have_count(0)
        window.screenshot("story-7-resumed")
        window.focus_group(2)
        expect(window.cursor).to_have_text("Ln 2, Col 3")


def test_suggestions_and_lessons_have_their_views(new_window, workspace, expect):
    for rust in ("rates::lookup($g)", "carrier::quote($g)"):
        run(workspace, "teach", "--csharp", "Carrier.Quote($g)", "--rust", rust)

    with new_window(workspace, INSTALLED_SERVER) as window:
        window.open_file("Returns.cs")
        window.click_lens("Returns.cs", "pending: convert to Rust", 2, of=3)
        expect(window.focused("returns.rs")).to_contain_text("is_refunded")
        eventually(lambda: holds(workspace / "rust/Cargo.toml", "[package]"))
        window.focus_group(1)
        window.open_file("Shipping.cs")
        window.click_lens("Shipping.cs", "Preview", 2, of=3)
        expect(window.editor("Rust.rs")).to_contain_text("// - return cents >= 900;")
        window.screenshot("views-1-similar")

        window.click_lens("Shipping.cs", "Preview", 1, of=3)
        expect(window.editor("Rust.rs")).to_contain_text("rates::lookup(grams)")
        window.focus_group(2)
        window.run("AutoClaude: Copy Suggestion")
        eventually(lambda: "carrier::quote(grams)" in window.page.evaluate("navigator.clipboard.readText()"))
        window.click_lens("Rust.rs", "Reject", 0, of=3)
        window.answer("No tariffs")
        expect(window.editor("Rust.rs")).to_contain_text("No tariffs")
        window.screenshot("views-2-alternatives")
        window.click_lens("Rust.rs", "Accept", 0, of=2)
        expect(window.editor("shipping.rs")).to_contain_text("lookup(grams)")

        window.focus_group(1)
        expect(window.lens("Shipping.cs", "ported → postage")).to_be_visible()
        window.go_to(5, 25)
        window.run("Show or Focus Hover")
        expect(window.hover).to_contain_text("Translated, and not edited since")
        window.screenshot("views-3-hover")
        window.select(workspace / "Shipping.cs", "cents >= 5000")
        window.focus_group(2)
        window.page.keyboard.press("Control+End")
        window.page.keyboard.insert_text("is_free(cents)")
        window.page.keyboard.press("Shift+Home")
        window.run("AutoClaude: Remember This Pair")
        assert "Learned" in window.told("is_free(")
        window.run("Notifications: Clear All Notifications")

        window.progress.click()
        window.row("rates::lookup").click()
        expect(window.editor("Lesson.md")).to_contain_text("Origin: taught")
        window.screenshot("views-4-lesson")
        window.run("AutoClaude: Grade Lesson")
        window.picks.filter(has_text="rates::lookup").click()
        window.picks.filter(has_text="Very helpful").click()
        window.row("is_free(").hover()
        window.row("is_free(").get_by_role("button", name="Forget Lesson").click()
        window.page.get_by_role("button", name="Forget", exact=True).click()
        expect(window.row("is_free(")).to_have_count(0)
        assert "very_helpful" in "".join(
            run(workspace, "patterns", "show", each["id"], "--json").stdout
            for each in json.loads(run(workspace, "patterns", "list", "--json").stdout)["patterns"]
            if "rates" in each["rust"]
        )


def test_one_undo_takes_back_the_whole_edit_and_a_crash_is_survived(new_window, workspace, expect, tmp_path):
    run(workspace, "init")
    run(workspace, "convert", "Pricing.cs")
    main, made, pid = workspace / "rust/src/main.rs", workspace / "rust/src/stock_item.rs", tmp_path / "pid"
    command = ["sh", "-c", 'echo $$ > "$0"; exec "$@"', str(pid), *INSTALLED_SERVER[SETTING]]

    with new_window(workspace, {SETTING: command}) as window:
        expect(window.progress).to_contain_text("ported")
        progress, first = window.progress.inner_text(), pid.read_text()
        os.kill(int(first), signal.SIGKILL)
        eventually(lambda: pid.read_text() not in (first, ""))
        window.open_file("StockItem.cs")
        window.go_to(24, 17)
        window.act("Convert Pick(int) to Rust")
        # VS Code saves the edit's files by itself, and an undo in the middle of that is lost.
        eventually(lambda: holds(made, "pub fn pick(") and holds(main, "stock_item"))
        expect(window.focused("stock_item.rs")).to_be_visible()
        expect(window.page.locator(".tab.dirty")).to_have_count(0)
        expect(window.progress).not_to_have_text(progress)

        window.page.keyboard.press("Control+z")

        expect(window.progress).to_have_text(progress)
        eventually(lambda: not made.exists())
        eventually(lambda: window.run("File: Save All Files") or not holds(main, "stock_item"))
        assert holds(main, "mod pricing")


def test_looking_around_two_root_folders_creates_no_files(new_window, workspace, expect, tmp_path):
    other = warehouse(tmp_path / "depot")
    (other / "Warehouse.csproj").rename(other / "Depot$(bug).csproj")
    (other / "Barcode.cs").rename(other / "Scanner.cs")
    both = tmp_path / "both.code-workspace"
    both.write_text(json.dumps({"folders": [{"path": workspace.name}, {"path": other.name}]}))
    before = contents(tmp_path)

    with new_window(both, INSTALLED_SERVER | {"chat.disableAIFeatures": False}) as window:
        window.open_file("Scanner.cs")
        expect(window.progress).to_contain_text(re.compile(r"Depot\$.?\(bug\): 0/"))
        window.go_to(10, 9)
        window.run("AutoClaude: Show Rust for Selection")
        expect(window.editor("Rust.rs")).to_contain_text("pub fn is_valid(")
        window.progress.click()
        expect(window.row("depot").first).to_be_visible()
        window.screenshot("folders")
        # Reloading makes the extension send what it holds back, and shuts the server down in good order.
        window.reload()
        expect(window.progress).to_contain_text("0/")
        expect(window.tabs.filter(has_text="Scanner.cs")).to_have_count(1)

        window.run("AutoClaude: Get Started")
        expect(window.page.locator(".gettingStartedContainer")).to_contain_text("Fill a gap, and save")
        window.screenshot("walkthrough")
        window.run("MCP: List Servers")
        expect(window.picks.filter(has_text="AutoClaude Memory (depot)")).to_be_visible()

    assert contents(tmp_path) == before


def test_a_workspace_must_be_trusted_and_a_missing_python_is_explained(new_window, workspace, expect):
    (workspace / ".vscode").mkdir()
    settings = {SETTING: ["named-by-the-workspace"], "autoclaude.python": sys.executable}
    (workspace / ".vscode" / "settings.json").write_text(json.dumps(settings))

    with new_window(workspace, {"autoclaude.python": "not-installed"}, ask_for_trust=True) as window:
        window.page.get_by_role("button", name="No, I don't trust").click()
        window.open_file("Pricing.cs")
        expect(window.progress).to_have_count(0)

        window.run("Workspaces: Manage Workspace Trust")
        window.page.get_by_role("button", name="Trust", exact=True).click()

        assert "Try Again" in window.told('needs Python 3.11 or newer. "not-installed" does not run')
        expect(window.progress).to_have_text("AutoClaude")
        window.screenshot("no-python")
