"""A change in the C# that conflicts with a pin is reported through every door."""

from contextlib import closing

import pytest

from autoclaude.workspace import Workspace
from support.lsp_client import Client
from support.porting import accept, cargo, edit, run, run_json, snapshot, write_files
from support.tools import require

LABELS = """\
public static class Labels
{
    public static bool IsBlank(string text) => string.IsNullOrEmpty(text);

    public static bool Usual() => IsBlank("a");
}
"""
FORM = 'public static class Form\n{\n    public static bool Check() => Labels.IsBlank("b");\n}\n'
BLANK, USUAL = "Labels.IsBlank(string)", "Labels.Usual()"
DIAGNOSTICS = "textDocument/publishDiagnostics"


@pytest.fixture
def folder(tmp_path):
    """`IsBlank` and one caller are accepted, while nothing passes null."""
    folder = write_files(tmp_path.resolve() / "forms", {"Labels.cs": LABELS, "Form.cs": FORM})
    with closing(Workspace(folder)) as workspace:
        for name in (BLANK, USUAL):
            accept(workspace, folder / "Labels.cs", name)
        assert workspace.porting.status().conflicts == []
    return folder


def pass_null(folder):
    edit(folder / "Form.cs", '"b"', "null")


def conflicting(result):
    return [conflict["member"] for conflict in result["conflicts"]]


def test_status_reports_a_change_in_another_file_and_the_rust_stays(folder):
    before = snapshot(folder / "rust")
    pass_null(folder)
    [conflict] = run_json(folder, "status")["conflicts"]
    assert (conflict["member"], conflict["file"], conflict["line"]) == (BLANK, "Labels.cs", 3)
    assert "Option<" in conflict["text"]
    assert f"Labels.cs:3: {BLANK}: Conflicts with its pin" in run(folder, "status").stdout
    assert snapshot(folder / "rust") == before
    edit(folder / "Form.cs", "null", '"c"')
    assert run_json(folder, "status")["conflicts"] == []


@pytest.mark.parametrize("location", ["Labels.cs:3", "Form.cs:3"])
def test_suggest_reports_it_for_the_member_and_for_its_callers(folder, location):
    pass_null(folder)
    assert f"{BLANK}: Conflicts with its pin" in run(folder, "suggest", location).stderr


def test_convert_reports_it_until_the_callers_are_converted_too(folder):
    pass_null(folder)
    assert f"{BLANK}: Conflicts with its pin" in run(folder, "convert", "Form.cs").stdout
    assert run_json(folder, "convert")["conflicts"] == []
    assert run_json(folder, "status")["conflicts"] == []
    cargo(require("cargo"), folder / "rust", "check", "--quiet")


def test_convert_keeps_and_reports_edited_rust(folder):
    edit(folder / "rust/src/labels.rs", "pub fn is_blank", "// mine\npub fn is_blank")
    pass_null(folder)
    result = run_json(folder, "convert")
    assert (result["kept"], conflicting(result)) == ([BLANK], [BLANK])
    assert conflicting(run_json(folder, "status")) == [BLANK]
    assert run_json(folder, "convert", "--force")["conflicts"] == []


def test_a_new_signature_is_reported_if_edited_rust_calls_the_old_one(folder):
    edit(folder / "rust/src/labels.rs", '"a"', '"mine"')
    pass_null(folder)
    result = run_json(folder, "convert")
    assert (result["kept"], conflicting(result)) == ([USUAL], [BLANK])


def test_the_editor_gets_a_diagnostic_on_saving_and_a_warning_on_accepting(folder):
    form = folder / "Form.cs"
    with Client(folder) as client:
        client.open(form)
        client.type_over(form, '"b"', "null")
        client.notify("textDocument/didSave", {"textDocument": {"uri": form.as_uri()}})
        published = client.wait_for(DIAGNOSTICS)
        [diagnostic] = published["diagnostics"]
        assert (published["uri"], diagnostic["range"]["start"]["line"]) == ((folder / "Labels.cs").as_uri(), 2)
        assert "Conflicts with its pin" in diagnostic["message"]

        client.accept(client.actions(form, "Check")[0])
        assert f"{BLANK}: Conflicts with its pin" in client.wait_for("window/showMessage")["message"]

        client.open(folder / "Labels.cs")
        client.accept(client.actions(folder / "Labels.cs", "class Labels")[0])
        assert client.wait_for(DIAGNOSTICS)["diagnostics"] == []
