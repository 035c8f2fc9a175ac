"""The hook that every analysis takes: progress, cancelling, all cores, and reuse of finished stages."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from socialink.errors import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """Threads to use: the cores open to this process, or `SOCIALINK_THREADS`."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("SOCIALINK_THREADS", available))


class StageCache:
    """The latest results of each stage. Tables and results match by identity, parameters by value."""

    def __init__(self) -> None:
        self._results: dict[Callable[..., Any], OrderedDict[Hashable, Any]] = {}
        self._lock = threading.Lock()

    def fetch(
        self, stage: Callable[..., Any], key: Hashable, compute: Callable[[], Result], keep: int
    ) -> Result:
        with self._lock:
            results = self._results.setdefault(stage, OrderedDict())
            if key in results:
                results.move_to_end(key)
                return results[key]
        result = compute()
        with self._lock:
            # Two jobs may finish the same stage; later stages must all see one object.
            result = results.setdefault(key, result)
            while len(results) > keep:
                results.popitem(last=False)
        return result


class Progress:
    """Passed to an analysis so that its caller can watch it and stop it from another thread.

    `on_update` receives what is being done and the share finished (None when unknown).
    """

    def __init__(
        self,
        on_update: Callable[[str, float | None], None] | None = None,
        cache: StageCache | None = None,
    ) -> None:
        self._on_update = on_update
        self.cache = cache
        self._cancelled = threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        """Raise `Cancelled` if the work should stop."""
        if self.cancelled:
            raise Cancelled

    def report(self, doing: str, finished: float | None = None) -> None:
        self.check()
        if self._on_update:
            self._on_update(doing, finished)

    def map(self, doing: str, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Run `work` on all cores and return its results in the order of `items`.

        Cancelling waits for the items under way, so each should take well under 0.1 s.
        """

        def checked(item: Item) -> Result:
            self.check()
            return work(item)

        items = list(items)
        self.report(doing, 0.0)
        results = []
        pool = ThreadPoolExecutor(core_count(), thread_name_prefix="socialink")
        try:
            for result in pool.map(checked, items):
                results.append(result)
                self.report(doing, len(results) / len(items))
        finally:
            pool.shutdown(cancel_futures=True)
        return results

    def reuse(self, stage: Callable[..., Result], *arguments: Hashable, keep: int = 2) -> Result:
        """Return `stage(*arguments, progress=self)`, from the cache if it has run on the same arguments."""
        self.check()
        if self.cache is None:
            return stage(*arguments, progress=self)
        return self.cache.fetch(stage, arguments, lambda: stage(*arguments, progress=self), keep)

    def with_cache(self, cache: StageCache | None) -> "Progress":
        """The same hook with another cache, for side runs that should not push out the main results."""
        twin = Progress(self._on_update, cache)
        twin._cancelled = self._cancelled
        return twin


SILENT = Progress()
