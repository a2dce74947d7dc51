"""A linear model written out, so that it can be applied by hand."""

from itertools import combinations

import pandas as pd

from genegui.analysis.describe import values_phrase
from genegui.analysis.result import Result
from genegui.data.dataset import Dataset
from genegui.figures import caveats
from genegui.figures.naming import gene_labels
from genegui.methods.formula import Formula

_MOST_TERMS = 400  # A page and a half.


def _score_names(dataset: Dataset, formula: Formula) -> list[str]:
    if len(dataset.classes) == 2:
        return ["score"]
    if formula.pairwise:
        return [f"score({later} over {earlier})" for earlier, later in combinations(dataset.classes, 2)]
    return [f"score({name})" for name in dataset.classes]


def formula_rule(dataset: Dataset, result: Result, formula: Formula) -> str:
    """What goes into the scores, and how they become a call."""
    if len(dataset.classes) == 2:
        first, second = dataset.classes
        rule = f"A score above 0 calls {second}; otherwise the call is {first}."
        rule += f" The probability of {second} is 1 / (1 + exp(−score))." * (not formula.pairwise)
    elif formula.pairwise:
        rule = (
            "A score above 0 is a vote for the group named first, and otherwise for the other. The group with "
            "most votes is called; the summed scores break a tie."
        )
    else:
        rule = "The group with the highest score is called. Its probability is exp(score) over the sum for all groups."
    return f"Genes enter as {values_phrase(dataset, result.pipeline, result.model.samples)}. {rule}"


def formula_terms(dataset: Dataset, result: Result, formula: Formula) -> list[list[str]]:
    """The terms of each score; none if they are too many to read."""
    if formula.weights.size > _MOST_TERMS:
        return []
    genes = gene_labels(dataset, result.model.genes.tolist())
    scores = zip(_score_names(dataset, formula), formula.intercepts.tolist(), formula.weights.tolist(), strict=True)
    return [
        [
            f"{name} = {'−' * (intercept < 0)}{abs(intercept):.5g}",
            *(f"{'+−'[weight < 0]} {abs(weight):.5g} × {gene}" for weight, gene in zip(weights, genes, strict=True)),
        ]
        for name, intercept, weights in scores
    ]


def formula_remarks(dataset: Dataset, result: Result, formula: Formula) -> str:
    too_long = f"The formula has {formula.weights.size:,} weights; they are in the gene list's Excel workbook."
    remarks = [too_long] * (formula.weights.size > _MOST_TERMS) + [formula_rule(dataset, result, formula)]
    return " ".join(remarks + [caveats.EDITED] * result.edited)


def formula_text(dataset: Dataset, result: Result) -> str:
    """A line for each score and one for the rule, or "" if the model is not linear."""
    if (formula := result.model.formula) is None:
        return ""
    sums = map(" ".join, formula_terms(dataset, result, formula))
    return "\n".join([*sums, formula_remarks(dataset, result, formula)])


def formula_table(dataset: Dataset, result: Result, formula: Formula) -> pd.DataFrame:
    """The weights at full precision, under the intercepts."""
    genes = result.model.genes.tolist()
    scores = zip(_score_names(dataset, formula), formula.intercepts, formula.weights, strict=True)
    return pd.DataFrame(
        {
            "gene": ["(intercept)", *(dataset.genes[gene] for gene in genes)],
            "symbol": ["", *map(dataset.symbol, genes)],
            **{name: [intercept, *weights] for name, intercept, weights in scores},
            "value_if_missing": [None, *formula.fill],
        }
    )
