import pytest

from support.porting import bank


@pytest.fixture
def folder(tmp_path):
    return bank(tmp_path.resolve() / "my bänk")


@pytest.fixture
def account(folder):
    return folder / "Bank/Account.cs"


@pytest.fixture
def rust(folder):
    return folder / "rust/src/account.rs"
