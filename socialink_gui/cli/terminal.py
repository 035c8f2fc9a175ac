"""Progress and notes on standard error."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr

from socialink.errors import InputError
from socialink.progress import Progress, StageCache


@contextmanager
def _notes_held() -> Iterator[None]:
    """Print notes at the end, and none after bad input, so that a script gets the one line that matters."""
    notes = io.StringIO()
    try:
        with redirect_stderr(notes):
            yield
    except InputError:
        notes.truncate(0)
        raise
    finally:
        print(notes.getvalue(), end="", file=sys.stderr)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    if sys.stderr is None or not sys.stderr.isatty():
        with _notes_held():
            yield Progress(cache=StageCache())
        return
    from tqdm import tqdm

    with tqdm(total=1, leave=False, delay=0.3, miniters=0, bar_format="{desc} {bar:30} {elapsed}") as bar:

        def show(doing: str, finished: float | None) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update((finished or 0) - bar.n)

        yield Progress(show, StageCache())


def tell(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)
