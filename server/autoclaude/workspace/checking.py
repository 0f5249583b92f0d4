"""Running cargo on the port."""

from autoclaude.check.verdicts import Checked, check
from autoclaude.port.progress import survey
from autoclaude.workspace.wiring import Wiring


class Checking:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring

    def check(self, *, tests: bool = False, seconds: float = 60) -> Checked:
        checked = check(self._wiring.ledger(), tests=tests, seconds=seconds)
        codebase = self._wiring.codebase()
        survey(codebase, self._wiring.ledger(codebase))
        return checked
