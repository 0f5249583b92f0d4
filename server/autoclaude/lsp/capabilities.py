"""What the server offers. It is stated here, so that `initialize` is answered before the features are imported."""

from lsprotocol import types

CONVERSION = "refactor.rewrite.rust"

ACCEPT = "autoclaude.accept"
ADOPT = "autoclaude.adopt"
CHOOSE = "autoclaude.choose"
CONFIRM = "autoclaude.confirm"
CONVERT = "autoclaude.convert"
FORGET = "autoclaude.forget"
GRADE = "autoclaude.grade"
JUMP = "autoclaude.jump"
LINK = "autoclaude.link"
MARK = "autoclaude.mark"
PAUSE = "autoclaude.pause"
REFRESH = "autoclaude.refresh"
REJECT = "autoclaude.reject"
RESTORE = "autoclaude.restore"
TEACH = "autoclaude.teach"
UNLINK = "autoclaude.unlink"
COMMANDS = (
    ACCEPT, ADOPT, CHOOSE, CONFIRM, CONVERT, FORGET, GRADE, JUMP, LINK, MARK, PAUSE, REFRESH, REJECT, RESTORE, TEACH,
    UNLINK,
)  # fmt: skip

# A client may carry out these itself. It then lists them in `initializationOptions.commands`.
SHOW_CHANGES = "autoclaude.showChanges"
SHOW_RUST = "autoclaude.showRust"


def declare(capabilities: types.ServerCapabilities) -> None:
    capabilities.text_document_sync = types.TextDocumentSyncOptions(
        open_close=True, change=types.TextDocumentSyncKind.Incremental, save=True
    )
    capabilities.code_action_provider = types.CodeActionOptions(
        code_action_kinds=[CONVERSION, types.CodeActionKind.QuickFix.value], resolve_provider=True
    )
    capabilities.code_lens_provider = types.CodeLensOptions(resolve_provider=False)
    capabilities.hover_provider = True
    capabilities.execute_command_provider = types.ExecuteCommandOptions(commands=list(COMMANDS))
