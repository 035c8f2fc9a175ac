"""Running checks, and saying how they went."""

import sys
import time
import traceback
from collections.abc import Callable, Iterable

# A name, and a function that raises an error if the check fails.
Check = tuple[str, Callable[[], object]]


class CheckFailed(Exception):
    """A step ran, and gave the wrong result or none."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise CheckFailed(otherwise)


def _errors_of(check: Callable[[], object]) -> list[BaseException]:
    """The window's errors do not reach their caller, so they are taken from the hook."""
    errors: list[BaseException] = []
    usual, sys.excepthook = sys.excepthook, lambda _, error, __: errors.append(error)
    try:
        check()
    except Exception as error:
        errors.append(error)
    finally:
        sys.excepthook = usual
    return errors


def run_checks(checks: Iterable[Check]) -> bool:
    """Print a line for each check. Returns whether all passed."""
    count = failures = 0
    for name, check in checks:
        start = time.perf_counter()
        errors = _errors_of(check)
        count, failures = count + 1, failures + bool(errors)
        print(f"{'FAILED' if errors else 'ok':7}{time.perf_counter() - start:5.1f} s  {name}", flush=True)
        for error in errors[:1]:
            print(
                error
                if isinstance(error, CheckFailed)
                else "".join(traceback.format_exception(error, limit=-6))
            )
    print(f"{failures} of {count} checks failed." if failures else f"All {count} checks passed.")
    return not failures
