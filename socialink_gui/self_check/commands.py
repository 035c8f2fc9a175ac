"""Every command and tie method, on the samples' files."""

import io
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

from socialink.samples import SAMPLES
from socialink.ties.parameters import METHODS
from socialink_gui.cli import main
from socialink_gui.self_check.checks import Check, expect

# In order, as typed. Each ends in what it writes.
LINES = (
    *(f"sample {name} --out {name}" for name in SAMPLES),
    *(f"import {name} --keep-ids --out {name}.socialink" for name in SAMPLES),
    "import campus --encrypt --out locked.socialink",
    "project locked.socialink --erase S002 --skipped skipped.xlsx",
    "groups locked.socialink --out groups.xlsx",
    *(f"ties wifi.socialink --method {method} --out wifi-{method}.csv" for method in ("evidence", "masts")),
    *(
        f"ties campus.socialink --method {method} --out {method}.csv"
        for method in METHODS
        if method != "masts"
    ),
    "ties campus.socialink --method seba --behaviour-weight 0.1 --full-gap longest --out habits.csv",
    "ties campus.socialink --all-pairs --out all-pairs.csv",
    *(
        f"ties schoolyard.socialink --method {method} --all-pairs --out yard-{method}.csv"
        for method in ("evidence", "lte")
    ),
    *(f"groups campus.socialink --out groups.{ending}" for ending in ("graphml", "gexf")),
    "why campus.socialink --pair S001 S002 --out why",
    "students wifi.socialink --out wifi-students.csv",
    "students schoolyard.socialink --out yard-students.csv",
    "students campus.socialink --out students.csv",
    "classes campus.socialink --out classes.csv",
    "change campus.socialink --out change",
    "accuracy campus.socialink --out accuracy",
    "proximity schoolyard.socialink --out proximity",
    "wifi wifi.socialink --types --out wifi-results",
    "indicators campus.socialink --out indicators.csv",
    "forecast campus.socialink --out forecast.csv",
    "predict campus/students.csv --target gender --out predicted-classes",
    "predict campus.socialink --target latest_grade --out predicted-grades",
    "rules campus.socialink --like-window --suggestions suggestions.csv --out rules.csv",
    "rules campus.socialink --no-biclusters --out apriori.csv",
    "report campus.socialink --out school.pdf",
    "report campus.socialink --class 10B --out class.pdf",
    "report campus.socialink --student S001 --out student.pdf",
    "report wifi.socialink --out wifi.pdf",
    "report schoolyard.socialink --subject schoolyard --out schoolyard.pdf",
)


def _holds_a_result(path: Path) -> bool:
    if path.is_dir():
        return any(map(_holds_a_result, path.iterdir()))
    content = path.read_bytes()
    if path.suffix == ".pdf":
        # A figure is a form inside its page.
        return content.startswith(b"%PDF") and b"/Form" in content
    return content.count(b"\n") > 1 if path.suffix == ".csv" else bool(content)


def run_line(line: str) -> None:
    words, printed = line.split(), io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed):
        status = main(words)
    expect(status == 0, printed.getvalue().strip())
    expect(_holds_a_result(Path(words[-1])), f"{words[-1]} holds no result.")


def checks() -> Iterator[Check]:
    for line in LINES:
        yield f"socialink {line}", partial(run_line, line)
