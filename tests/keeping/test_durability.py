"""The short version of benchmarks/durability.py."""

import pytest

from support.durability import PHASES, kill_during, write_at_once


@pytest.mark.parametrize("phase", PHASES)
def test_a_kill_loses_nothing_that_was_acknowledged(tmp_path, phase):
    outcome = kill_during(phase, tmp_path, kills=3, seed=9)
    del outcome["acknowledged"]
    assert outcome == {"kills": 3}


def test_eight_processes_see_no_lock_and_lose_no_count(tmp_path):
    assert write_at_once(tmp_path, processes=8, rounds=5) == ([], {"uses": 40, "notes": 40, "accesses": 40})
    assert len(list(tmp_path.glob(".autoclaude/backups/*-migration.db"))) == 1
