"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from socialink.samples import SAMPLES
from socialink_gui.cli import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("resources/*/guide/*.md"))]


def examples(page):
    blocks = re.findall(
        r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )
    for language, code in blocks:
        lines = code.replace("\\\n", " ").splitlines()
        commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("socialink ")]
        yield from [code] if language == "python" else filter(None, commands)


@pytest.fixture(scope="module")
def sample_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for name in SAMPLES:
        assert main(["sample", name, "--out", str(folder / name)]) == 0
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples_run(qapp, page, sample_files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample_files, tmp_path / "work"))
    namespace = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(example, namespace)
        else:
            assert main(example) == 0, example


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings], (
                anchor
            )
