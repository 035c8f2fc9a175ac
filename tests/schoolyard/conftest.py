import pytest

from socialink.schoolyard.analysis import find_proximity
from socialink.schoolyard.sample import sample_schoolyard


@pytest.fixture(scope="session")
def sample():
    return sample_schoolyard()


@pytest.fixture(scope="session")
def proximity(sample):
    return find_proximity(sample)
