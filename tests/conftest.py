import os
import tempfile

import pytest
from hypothesis import settings

# Before the core is imported, so that no test reads or fills the user's own folders.
_scratch = tempfile.TemporaryDirectory(prefix="digitlab-tests-")
os.environ["DIGITLAB_CACHE"] = f"{_scratch.name}/cache"
os.environ["DIGITLAB_HOME"] = f"{_scratch.name}/home"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def _dataset(name):
    import core

    return core.load_dataset(name)


@pytest.fixture(scope="session")
def mnist():
    return _dataset("mnist")


@pytest.fixture(scope="session")
def usps():
    return _dataset("usps")


@pytest.fixture(scope="session")
def mnist_5k():
    return _dataset("mnist-5k")
