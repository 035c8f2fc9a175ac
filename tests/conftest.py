import os
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "quick",
    max_examples=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--without-qt", action="store_true", help="skip the tests that need Qt's system libraries"
    )


def _needs_qt(error):
    return isinstance(error, ImportError) and ".so" in str(error) and "cannot open" in str(error)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    if collector.config.getoption("--without-qt") and isinstance(collector, pytest.Module):
        try:
            collector.obj  # noqa: B018
        except collector.CollectError as error:
            if _needs_qt(error.__cause__):
                collector.collect = lambda: pytest.skip("Qt's system libraries are missing")
    return (yield)


def pytest_runtest_setup(item):
    if item.config.getoption("--without-qt") and {"qtbot", "qapp"} & set(item.fixturenames):
        pytest.skip("Qt's system libraries are missing")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not in ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Keep secrets, profiles and recent files out of the real user's folders."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("SOCIALINK_HOME", str(folder))
    return folder


@pytest.fixture
def window(qtbot):
    """The real main window, on its start page. It must leave no thread behind."""
    from tests.driving import closed, opened_window

    window = opened_window()
    yield window
    closed(window)
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("socialink")]
