"""Progress on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from socialink.progress import Progress, StageCache


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield Progress(cache=StageCache())
        return
    from tqdm import tqdm

    with tqdm(total=1, leave=False, delay=0.3, miniters=0, bar_format="{desc} {bar:30} {elapsed}") as bar:

        def show(doing: str, finished: float | None) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update((finished or 0) - bar.n)

        yield Progress(show, StageCache())
