"""What a survey says about each pair of students."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from socialink.data.tables import StudentList, Survey, pair_positions


def pair_codes(students: pd.Index, pairs: pd.DataFrame) -> np.ndarray:
    """One number for each row's pair, whichever way round; −1 unless it is two of `students`."""
    a, b = pair_positions(pairs, students)
    low, high = np.minimum(a, b), np.maximum(a, b)
    return np.where((low >= 0) & (low < high), low * len(students) + high, -1)


@dataclass(frozen=True, eq=False)
class Answers:
    """The pairs that a survey settles, as `pair_codes` over `students`.

    A pair is friends if either names the other. If the survey lists only friends, every other pair of its
    students is not friends. If it also lists pairs as not friends, it settles only the pairs `listed`.
    """

    students: pd.Index
    friends: np.ndarray
    listed: np.ndarray | None
    # A number for each student's class; −1 if unknown.
    classes: np.ndarray

    @classmethod
    def of(cls, survey: Survey, students: pd.Index, roster: StudentList | None = None) -> Self:
        codes = pair_codes(students, survey.frame)
        friend = survey.are_friends()
        listed = None if friend.all() else np.unique(codes[codes >= 0])
        classes = np.full(len(students), -1)
        if roster is not None and "class" in roster:
            classes = roster.lookup("class", students).cat.codes.to_numpy()
        return cls(students, np.unique(codes[friend & (codes >= 0)]), listed, classes)

    def settles(self, codes: np.ndarray) -> np.ndarray:
        return codes >= 0 if self.listed is None else np.isin(codes, self.listed)

    def are_classmates(self, codes: np.ndarray) -> np.ndarray:
        a, b = (self.classes[end] for end in np.divmod(codes, len(self.students)))
        return (a == b) & (a >= 0)

    def totals(self, classmates: bool = False) -> tuple[int, int]:
        """How many pairs are settled, and how many of them are friends."""
        sizes = np.bincount(self.classes[self.classes >= 0]) if classmates else np.array([len(self.students)])

        def count(codes: np.ndarray) -> int:
            return int(self.are_classmates(codes).sum()) if classmates else len(codes)

        pairs = int((sizes * (sizes - 1) // 2).sum()) if self.listed is None else count(self.listed)
        return pairs, count(self.friends)


def agreement(pairs: pd.DataFrame, survey: Survey, students: pd.Index) -> tuple[int, int, int]:
    """Of `pairs`, how many the survey settles and how many are friends; then all friends among `students`."""
    answers = Answers.of(survey, students[students.isin(survey.people())])
    codes = pair_codes(answers.students, pairs)
    codes = codes[answers.settles(codes)]
    return len(codes), int(np.isin(codes, answers.friends).sum()), len(answers.friends)
