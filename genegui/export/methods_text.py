"""A methods paragraph that is ready to paste into a paper, with its references."""

from collections.abc import Mapping

import numpy as np

from genegui import __version__
from genegui.analysis.describe import values_phrase
from genegui.analysis.result import Result
from genegui.analysis.rounding import decimal
from genegui.analysis.scoring import WORTH_IN_CROSS_VALIDATION
from genegui.analysis.values import working_scale
from genegui.data.dataset import Dataset
from genegui.data.vocabulary import counted
from genegui.figures import caveats
from genegui.figures.naming import with_interval
from genegui.methods import citations
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.declaration import Choice, Method, Value, in_words
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.selectors import SELECTORS
from genegui.methods.transform import FEWEST_GENES_IN_AN_ARRAY

_SCALINGS = {
    "damped": "centred and divided by its standard deviation plus the median standard deviation of all genes",
    "standard": "scaled to mean 0 and standard deviation 1",
    "min-max": "scaled to run from 0 to 1",
}
_KERNEL_SETTINGS = {"degree": ("polynomial",), "width": ("rbf", "puk")}


class _References:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def cite(self, *papers: str) -> str:
        numbers = sorted(self._numbers.setdefault(paper, len(self._numbers) + 1) for paper in papers)
        return f" [{', '.join(map(str, numbers))}]" if numbers else ""

    def method(self, catalogue: Mapping[str, Method], choice: Choice) -> str:
        """The method's name, with the settings that act and its citations."""
        method, kernel = catalogue[choice.key], choice.settings.get("kernel")
        settings = ", ".join(
            f"{setting.label[0].lower()}{setting.label[1:]} {_value(choice.settings[setting.key], setting.default)}"
            for setting in method.settings
            if setting.key in choice.settings and kernel in _KERNEL_SETTINGS.get(setting.key, (kernel,))
        )
        return method.phrase + f" ({settings})" * bool(settings) + self.cite(*method.citations)

    def lines(self) -> list[str]:
        return [f"[{number}] {paper}" for paper, number in self._numbers.items()]


def _value(value: Value, default: Value) -> str:
    return "set from the data" if value == default == 0 and not isinstance(value, bool) else in_words(value)


def methods_text(dataset: Dataset, result: Result, recipes_tried: int = 1) -> str:
    """The paragraph, a blank line, and a line for each reference."""
    references = _References()
    sentences = [
        *_data(dataset, result),
        *_pipeline(dataset, result, references),
        *_validation(dataset, result, references),
        *_search(result, recipes_tried, references),
        *_final_model(result, references),
    ]
    return "\n".join([" ".join(sentences), "", *references.lines()]).strip()


def _data(dataset: Dataset, result: Result) -> list[str]:
    groups = "; ".join(f"{name}, n = {count}" for name, count in dataset.class_counts.items())
    floor = "10th percentile" if len(dataset.gene_index) >= FEWEST_GENES_IN_AN_ARRAY else "smallest"
    left_out = len(dataset.study.samples) - len(dataset.y)
    return [
        f"We analysed {counted(len(dataset.gene_index), 'gene')} in {counted(len(dataset.y), 'sample')} ({groups}) "
        f"with GeneGUI {__version__} (seed {result.recipe.seed}).",
        *[f"We left out {counted(left_out, 'other sample')}."] * bool(left_out),
        f"The model used {values_phrase(dataset, result.pipeline)}.",
        *[f"A sample's floor was the {floor} of its positive values."] * (working_scale(dataset) == "raw"),
    ]


def _pipeline(dataset: Dataset, result: Result, references: _References) -> list[str]:
    pipeline = result.pipeline
    dropped = (
        "constant, mostly missing or barely expressed" if dataset.scale == "counts" else "constant or mostly missing"
    )

    def oversampling() -> list[str]:
        if pipeline.oversampler.key == "none":
            return []
        method = references.method(OVERSAMPLERS, pipeline.oversampler)
        return [f"Smaller groups were raised to the size of the largest by {method}."]

    def selection() -> list[str]:
        if pipeline.selector.key == "none":
            return ["All remaining genes were kept."]
        method = references.method(SELECTORS, pipeline.selector)
        if pipeline.selector.key == "pca":
            return [f"The genes were reduced by {method}."]
        limit = "exactly" if pipeline.selector.settings.get("exact_size") else "at most"
        size = f", keeping {limit} {counted(pipeline.genes, 'gene')}" if pipeline.genes else ""
        return [f"Genes were then selected by {method}{size}."]

    steps = (oversampling, selection) if pipeline.oversample_first else (selection, oversampling)
    return [
        f"Genes that were {dropped} were dropped, any missing value was replaced by its gene's mean, and each gene "
        f"was {_SCALINGS[pipeline.gene_scaling]}.",
        *(sentence for step in steps for sentence in step()),
        f"Samples were classified by {references.method(CLASSIFIERS, pipeline.classifier)}.",
    ]


def _validation(dataset: Dataset, result: Result, references: _References) -> list[str]:
    unit, together = "sample", ""
    if len(np.unique(result.groups)) < len(dataset.y):
        duplicates = ", and near-duplicates," * result.recipe.validation.group_duplicates
        unit, together = "patient", f", with samples from one patient{duplicates} kept together"
    worth = f" that count each {unit} as {WORTH_IN_CROSS_VALIDATION:g} of a trial, because folds overlap"
    sentences = [
        f"Performance was estimated by {result.validation_text}{together}.",
        "Every step that learns from data was fitted on the training samples of each fold alone, and only real, "
        "held-out samples were scored.",
        f"Balanced accuracy was {with_interval(result.metrics['balanced_accuracy'])}; the interval comes from a "
        f"bootstrap over {unit}s, widened to per-group Wilson limits{worth * bool(result.predictions.fold.any())}.",
    ]
    if test := result.permutation:
        what = "comparison" if result.comparison else "procedure"
        early = ", stopping once significance was out of reach" * (len(test.shuffled) < result.recipe.permutations)
        sentences.append(
            f"The whole {what} was repeated on {counted(len(test.shuffled), 'permutation')} of the labels{early}, "
            "scoring them and the real labels by one pass of cross-validation "
            f"(p = {test.p_value:.2g}){references.cite(citations.OJALA)}."
        )
    else:
        sentences.append("No permutation test was run.")
    return sentences


def _search(result: Result, recipes_tried: int, references: _References) -> list[str]:
    compared, sentences = len(result.recipe.candidates), []
    if result.comparison:
        sentences.append(
            f"This recipe was chosen from {compared} compared on the same folds, and the estimate was corrected for "
            f"that choice by bootstrap bias correction{references.cite(citations.TSAMARDINOS)}."
        )
    if recipes_tried > compared:
        sentences.append(caveats.recipes_tried(result, recipes_tried))
    return sentences


def _final_model(result: Result, references: _References) -> list[str]:
    fitted = f"The final model was fitted on all {len(result.model.samples):,} training samples"
    genes = counted(len(result.model.genes), "gene")
    sentences = [f"{fitted} and {'needs all' if caveats.uses_all_genes(result) else 'uses'} {genes}."]
    if result.stability is not None:
        cited = references.cite(citations.NOGUEIRA)
        sentences.append(f"The stability of the selection across folds was {decimal(result.stability)}{cited}.")
    return [
        *sentences,
        "Fold changes, single-gene AUCs and q-values (one-way ANOVA, Benjamini–Hochberg) are descriptive, as they "
        "come from the samples used for selection.",
        *[caveats.EDITED] * result.edited,
    ]
