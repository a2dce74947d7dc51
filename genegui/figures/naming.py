"""How genes, recipes and estimates are written in figures and exports."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from genegui.analysis.result import Comparison, Estimate, GeneEvidence, Result
from genegui.analysis.rounding import percent
from genegui.data.dataset import Dataset


def gene_labels(dataset: Dataset, genes: Sequence[int]) -> list[str]:
    """Symbols, with the ID beside any that two of the genes share."""
    symbols = [dataset.symbol(gene) for gene in genes]
    uses = Counter(symbols)
    return [
        symbol if uses[symbol] == 1 else f"{symbol} ({dataset.genes[gene]})"
        for symbol, gene in zip(symbols, genes, strict=True)
    ]


def direction(gene: GeneEvidence) -> str:
    return "down" if gene.log2_fold_change < 0 else "up" if gene.log2_fold_change > 0 else ""


def with_interval(estimate: Estimate) -> str:
    return f"{percent(estimate.value)} (95% interval {percent(estimate.low)} to {percent(estimate.high)})"


def leaderboard_table(result: Result, comparison: Comparison) -> pd.DataFrame:
    candidates = result.recipe.candidates
    return pd.DataFrame(
        {
            "rank": rank,
            **dict(zip(("selector", "oversampler", "classifier"), candidates[entry.candidate].names, strict=True)),
            "uncorrected_balanced_accuracy": entry.score.value,
            "low": entry.score.low,
            "high": entry.score.high,
            "ties_best": entry.ties_best,
            "chosen": candidates[entry.candidate] == result.pipeline,
        }
        for rank, entry in enumerate(comparison.leaderboard, 1)
    )
