"""The compiler's errors, as the doors show them."""

from collections.abc import Iterable

from autoclaude.port.reports import CompileError
from autoclaude.project.roots import Roots
from autoclaude.rust.compiling import Diagnostic


def shown(error: Diagnostic, roots: Roots, members: Iterable[str] = ()) -> CompileError:
    file, line = (roots.display(error.spans[0].file), error.spans[0].line) if error.spans else (None, None)
    return CompileError(file, line, error.code, error.message, error.rendered, tuple(members))
