"""The FIMI itemset files, in the form that each miner takes."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array


def read_baskets(path: Path) -> list[list[int]]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        return [list(map(int, line.split())) for line in file]


def as_matrix(baskets: list[list[int]]) -> csr_array:
    items = np.concatenate(baskets)
    return csr_array((np.ones(len(items), bool), items, np.cumsum([0, *map(len, baskets)])))


def as_frame(matrix: csr_array) -> pd.DataFrame:
    return pd.DataFrame(matrix.toarray(order="F"))
