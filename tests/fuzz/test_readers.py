"""A short run of the fuzzer. `benchmarks/fuzz.py` runs it for longer."""

import pytest

from support.fuzzing import READERS


@pytest.mark.parametrize(("reader", "samples"), [("csharp", 15), ("patterns", 300), ("projects", 150)])
def test_a_mutated_sample_is_read_or_refused(reader, samples, tmp_path):
    crashes = {}
    for seed in range(samples):
        try:
            READERS[reader](seed, tmp_path)
        except Exception as error:
            crashes[seed] = error
    assert crashes == {}
