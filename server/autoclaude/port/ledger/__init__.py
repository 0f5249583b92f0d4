"""Links C# members to Rust items, and derives each member's state from the files as they are now."""

from autoclaude.port.ledger.rust_items import RustCache, Seen
from autoclaude.port.ledger.standing import Standing
from autoclaude.port.ledger.view import Ledger

__all__ = ["Ledger", "RustCache", "Seen", "Standing"]
