import pytest

from socialink.data.reading.files import read_with_summary


@pytest.fixture
def write(tmp_path):
    """Write a file. In text, " / " separates lines."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else content.replace(" / ", "\n").encode() + b"\n"
        )
        return path

    return write


@pytest.fixture
def load(write):
    def load(content, name="table.csv", **choices):
        return read_with_summary(write(content, name), **{"timezone": "UTC", **choices})

    return load
