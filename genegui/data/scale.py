"""Guess whether values are raw, logged or read counts."""

import re
from collections.abc import Sequence

import numpy as np

from genegui.arrays import Floats
from genegui.data.spec import Scale

_PROBE = re.compile(r".*_[as]t$|ILMN_\d|A_\d\d_P\d")
_VALUES_EXAMINED = 100_000


def guess_scale(values: Floats, genes: Sequence[str], *, from_array: bool = False) -> Scale:
    """`from_array` says that the file declares a microarray, whose whole numbers are not reads."""
    step = max(1, values.size // _VALUES_EXAMINED)
    seen = values[:, ::step].ravel()
    seen = seen[~np.isnan(seen)]
    if not seen.size:
        return "log"
    with np.errstate(over="ignore", invalid="ignore"):
        low, q01, q25, median, q99, high = np.quantile(seen, [0, 0.01, 0.25, 0.5, 0.99, 1]).tolist()
    some = genes[:: max(1, len(genes) // 100)]
    from_array = from_array or sum(bool(_PROBE.match(gene)) for gene in some) > len(some) / 2
    if low >= 0 and high > 1 and not from_array:
        whole = np.mean((seen == np.floor(seen))[seen > 0])
        at_lowest = np.mean(seen == low)
        clipped = low >= 10 and at_lowest > 0.05 and seen.size > 200
        estimated = whole > 0.25 and low == 0 and at_lowest > 0.02 and q99 > 100  # Salmon, RSEM.
        if (whole == 1 and not clipped) or estimated:
            return "counts"
    if q99 > 100 or (high - low > 50 and q25 > 0):  # GEO2R's test.
        return "raw"
    if low >= 0 and high > 50:  # FPKM or TPM: mostly near zero, yet beyond any logarithm.
        return "raw"
    ratios = low > 0 and q25 < 1 and 0.2 < median < 2 and high > 2 and q99 - median > 2 * (median - q01)
    return "raw" if ratios else "log"
