"""Generated expressions give what .NET gave. `scripts/record_numeric.py` records that."""

from pathlib import Path

import pytest

from support import numeric
from support.rustc import Converted

RECORDED = (Path(__file__).parent / "numeric.out").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(("wrapper", "conventions"), [("unchecked", None), ("", 'overflow = "wrap"')])
def test_agrees_with_dotnet(tmp_path, wrapper, conventions):
    printed = Converted(tmp_path, numeric.program(wrapper), conventions).output()
    asked = numeric.expressions() * len(numeric.ROWS)
    assert [row for row in zip(asked, printed, RECORDED, strict=True) if row[1] != row[2]] == []
