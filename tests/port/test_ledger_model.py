"""The ledger equals a simple model of it after every random change. LEDGER_SEEDS=200 runs more histories."""

import os
from contextlib import closing
from random import Random

import pytest

from autoclaude.workspace import Workspace
from support.ledger_model import Port

STEPS = 40


@pytest.mark.parametrize("seed", range(int(os.environ.get("LEDGER_SEEDS", "4"))))
def test_the_ledger_follows_random_changes_on_both_sides(tmp_path, seed):
    Workspace.initialise(tmp_path, None, [])
    with closing(Workspace(tmp_path)) as workspace:
        port = Port(tmp_path, workspace, Random(seed))
        port.do_convert(None)
        history = []
        for _ in range(STEPS):
            history.append(port.step())
            progress = workspace.porting.status(analyse=False)
            methods = {member.name: member for member in progress.members if "(" in member.name}
            assert {name: member.state for name, member in methods.items()} == port.expected(), " ".join(history)
            orphans = sorted(each.rust_item.rpartition(":")[2] for each in progress.orphans)
            assert orphans == port.expected_orphans(), " ".join(history)
            for method in port.methods:
                if found := port.rust_of(method):
                    path, function = found
                    assert all(text in function[0] for text in method.by_hand), " ".join(history)
                    if not method.is_removed:
                        member = methods[f"{port.classes[method.owner].name}.{method.name}(int)"]
                        place = tmp_path / member.rust_file, member.rust_item.rpartition(":")[2]
                        assert place == (path, function[1]), " ".join(history)
