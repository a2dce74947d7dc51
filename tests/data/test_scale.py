import numpy as np
import pytest

from genegui.data.scale import guess_scale

RNG = np.random.default_rng(0)
SHAPE = (10, 500)
INTENSITIES = 2 ** RNG.normal(8, 2, SHAPE)
COUNTS = RNG.poisson(2 ** RNG.normal(3, 4, SHAPE)).astype(float)


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (INTENSITIES, "raw"),
        (np.round(INTENSITIES - 100), "raw"),
        (np.round(np.maximum(INTENSITIES, 100)), "raw"),
        (2 ** RNG.normal(-0.8, 1.3, SHAPE), "raw"),
        (COUNTS / 130.7, "raw"),
        (COUNTS, "counts"),
        (COUNTS * np.where(RNG.random(SHAPE) < 0.4, 0.937, 1), "counts"),
        (np.log2(INTENSITIES), "log"),
        (np.log10(INTENSITIES), "log"),
        (np.log2(COUNTS + 1), "log"),
        (RNG.normal(0, 0.5, SHAPE), "log"),
        (RNG.beta(0.5, 2, SHAPE), "log"),
        (np.full(SHAPE, np.nan), "log"),
    ],
)
def test_guess(values, scale):
    assert guess_scale(values, [f"g{k}" for k in range(500)]) == scale


def test_whole_numbers_from_an_array_are_not_reads():
    values = np.round(INTENSITIES)
    assert guess_scale(values, [f"{k}_at" for k in range(500)]) == "raw"
    assert guess_scale(values, ["g"] * 500, from_array=True) == "raw"
