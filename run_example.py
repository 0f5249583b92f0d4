"""Converts examples/warehouse to Rust, and shows the Rust and the progress. It installs what it needs first."""

import shutil
import sys

from scripts.checkout_environment import CHECKOUT, prepare, run

EXAMPLE = CHECKOUT / "examples" / "warehouse"
# Git ignores this folder, so the example stays as it is and the result stays to be looked at.
WORKSPACE = CHECKOUT / "build" / "warehouse"
SHOWN_CSHARP = "StockItem.cs"
SHOWN_RUST = "stock_item.rs"


def autoclaude(*arguments: str) -> None:
    print(f"\n$ autoclaude {' '.join(arguments)}", flush=True)
    status = run("autoclaude", *arguments, cwd=WORKSPACE)
    if status != 0:
        sys.exit(status)


def main() -> None:
    prepare()
    if WORKSPACE.exists():
        shutil.rmtree(WORKSPACE)
    shutil.copytree(EXAMPLE, WORKSPACE, ignore=shutil.ignore_patterns(".autoclaude", "rust", "bin", "obj"))
    autoclaude("init")
    autoclaude("convert")
    rust = next((WORKSPACE / "rust").rglob(SHOWN_RUST))
    print(f"\n{SHOWN_CSHARP} became {rust.relative_to(WORKSPACE).as_posix()}:\n")
    print(rust.read_text(encoding="utf-8"), end="")
    autoclaude("status")
    crate = (WORKSPACE / "rust").relative_to(CHECKOUT)
    print(f"\nAll of the Rust is in {crate}. To run it: cargo run --manifest-path {crate / 'Cargo.toml'}")


if __name__ == "__main__":
    main()
