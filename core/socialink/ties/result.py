"""What every tie method returns."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Ties:
    """Scored pairs, strongest first.

    `pairs` has `student_a` and `student_b` (categoricals over `students`, a before b), `strength`,
    `meetings`, then the method's own columns. It holds at least each student's 10 strongest pairs, the
    10,000 strongest overall and every clear tie; with `all_pairs`, every pair that met.
    """

    method: str
    students: pd.Index
    pairs: pd.DataFrame

    @property
    def tested(self) -> bool:
        """Whether the method tells clear ties from chance."""
        return "clear" in self.pairs
