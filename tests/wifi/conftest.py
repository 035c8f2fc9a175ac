import pytest

from socialink.wifi.cleaning import clean_stays
from socialink.wifi.sample import sample_wifi


@pytest.fixture(scope="session")
def sample():
    return sample_wifi()


@pytest.fixture(scope="session")
def sample_stays(sample):
    return clean_stays(sample.wifi, sample.places)
