import pytest

from socialink.data.campus.simulator import simulate_campus
from socialink.study import Study


@pytest.fixture(scope="package")
def campus():
    return simulate_campus(300, 145, seed=21, together=0.2, falling_out_day=72, falling_out_students=5)


@pytest.fixture(scope="package")
def study(campus):
    return Study(campus.dataset)
