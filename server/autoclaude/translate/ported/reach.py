"""The paths by which one module can name the items of the user's crates."""

from autoclaude.rust.declarations import ItemPath, RustType
from autoclaude.rust.modules import is_within
from autoclaude.translate.ported import forms
from autoclaude.translate.ported.counterparts import Counterparts
from autoclaude.translate.ported.inputs import CrateStyle, Home, RealItem
from autoclaude.translate.report import Report


class Reach:
    """Seen from the module of the member that `report` is about."""

    def __init__(self, ported: Counterparts, report: Report) -> None:
        self.ported, self.report = ported, report

    @property
    def here(self) -> ItemPath:
        return (self.report.unit.crate, *self.report.unit.module)

    @property
    def crate_style(self) -> CrateStyle:
        return self.ported.inputs.style(self.report.unit.crate)

    def sees(self, scope: ItemPath) -> bool:
        return is_within(self.here, scope)

    def named(self, path: ItemPath) -> str:
        if path[:-1] == self.here:
            return path[-1]
        return "::".join(("crate" if path[0] == self.here[0] else path[0], *path[1:]))

    def reached(self, home: Home) -> str:
        exported = home.in_crate if home.definition[0] == self.here[0] else home.outside
        path = home.definition if self.sees(home.scope) else exported
        if path is None:
            self._note_hidden(home.definition[-1], home.scope)
        return self.named(path or home.definition)

    def require(self, item: RealItem) -> None:
        """Imports the trait that a use of the item needs, and notes it if the item is out of sight."""
        if item.is_held and not self.sees(item.scope):
            self._note_hidden(f"{item.home.definition[-1]}::{item.name}", item.scope)
        if item.trait is not None and "::" in (path := self.reached(item.trait)):
            self.report.uses.add(path)

    def spelled(self, rust: RustType) -> str:
        arguments = [self.spelled(argument) for argument in rust.arguments]
        if rust.name in ("dyn", "impl"):
            return f"{rust.name} {' + '.join(arguments)}"
        if (error := forms.failure(rust)) and error.name == "?" and error.path:
            return self.result(arguments[0], error)
        if not rust.path:
            # Only its text has its lifetimes and lengths.
            text = rust.text
            for argument, full in zip(rust.arguments, arguments, strict=True):
                text = text.replace(argument.text, full, 1)
            return text
        if forms.is_exception(rust):
            return "dotnet::Exception"
        real = self.ported.inputs.types.get(rust.path)
        path = (
            self.reached(real.home) if real else "::".join(rust.path) if len(rust.path) == 1 else self.named(rust.path)
        )
        return f"{path}<{', '.join(arguments)}>" if arguments else path

    def result(self, value: str, error: RustType | None) -> str:
        """A module may have a `Result` of its own, which fills in the error."""
        if error is not None and error.name == "?" and error.path:
            return f"{self.named(error.path)}<{value}>"
        alias = self.ported.inputs.results.get(self.here)
        if alias is not None and alias == error:
            return f"Result<{value}>"
        named = self.ported.inputs.aliases.get(error) if error else None
        if named is not None and error is not None and named.definition[0] in (self.here[0], error.path[0]):
            return f"{self.reached(named)}<{value}>"
        spelled = self.spelled(error) if error else "dotnet::Exception"
        return f"{'core::result::' if alias else ''}Result<{value}, {spelled}>"

    def _note_hidden(self, name: str, scope: ItemPath) -> None:
        wider = "pub(crate)" if scope[:1] == self.here[:1] else "pub"
        self.report.note(f"The Rust's {name} can be seen only inside {'::'.join(scope)}. Make it {wider}.")
