"""What every tie method returns."""

from dataclasses import dataclass

import numpy as np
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

    def table(self, all_pairs: bool = False, shown: np.ndarray | None = None) -> pd.DataFrame:
        """The rows that an export holds: the clear ties, or for a method with no test, every kept pair.

        `all_pairs` keeps the ties that are not clear too. `shown`, one flag for each of `students`, keeps
        only the pairs within that set, such as one class.
        """
        keep = np.ones(len(self.pairs), bool)
        if self.tested and not all_pairs:
            keep &= self.pairs["clear"].to_numpy()
        if shown is not None:
            for end in ("student_a", "student_b"):
                keep &= shown[self.pairs[end].cat.codes.to_numpy()]
        return self.pairs.copy(deep=False) if keep.all() else self.pairs[keep].reset_index(drop=True)
