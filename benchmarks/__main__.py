"""Run benchmarks and, with --write, put their tables into docs/benchmarks.md.

A benchmark is a module `bench_NAME.py`. Its docstring (a title line, then the method) and the tables that
its `run()` returns, as `{caption: DataFrame}`, make its section of that page.
"""

import argparse
import importlib
import inspect
import re

import pandas as pd

from benchmarks.harness import ROOT

PAGE = ROOT / "docs" / "benchmarks.md"


def cell(value: object) -> str:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) and not isinstance(value, bool) else str(value)


def markdown(table: pd.DataFrame) -> str:
    rows = [list(table.columns), ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join("| " + " | ".join(map(cell, row)) + " |" for row in rows)


def section(name: str) -> str:
    module = importlib.import_module(f"benchmarks.bench_{name}")
    title, _, method = (inspect.getdoc(module) or name).partition("\n")
    parts = [f"## {title.rstrip('.')}", f"`python -m benchmarks {name}`", method.strip()]
    for caption, table in module.run().items():
        parts += [f"**{caption}**", markdown(table)]
    return "\n\n".join(parts) + "\n\n"


def write(name: str, text: str) -> None:
    page = PAGE.read_text(encoding="utf-8")
    old = re.search(rf"^## .*\n\n`python -m benchmarks {name}`\n(?:(?!## ).*\n)*", page, re.MULTILINE)
    page = page[: old.start()] + text + page[old.end() :] if old else page.rstrip() + "\n\n" + text
    PAGE.write_text(page.rstrip() + "\n", encoding="utf-8")


def main() -> None:
    names = sorted(path.stem.removeprefix("bench_") for path in (ROOT / "benchmarks").glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--write", action="store_true", help="update docs/benchmarks.md")
    arguments = parser.parse_args()
    for name in arguments.names or names:
        text = section(name)
        print(text, flush=True)
        if arguments.write:
            write(name, text)


if __name__ == "__main__":
    main()
