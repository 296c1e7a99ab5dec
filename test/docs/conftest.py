import shutil

import pytest
from support.commands import EXAMPLES


@pytest.fixture
def elsewhere(tmp_path):
    """A folder outside the checkout, with a copy of the examples."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    return tmp_path
