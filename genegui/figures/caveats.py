"""What every figure and export must say about a result, worded once."""

from genegui.analysis.result import Result
from genegui.methods.selectors import WHOLE_ARRAY_SELECTORS

EDITED_SHORT = "Panel edited by hand: not validated"
EDITED = (
    "The panel was edited by hand and is not validated: the accuracy describes the recipe's own choice of "
    "genes, not this panel."
)
UNCORRECTED_SHORT = "Not corrected for picking the best recipe"
UNCORRECTED = (
    "These are the chosen recipe's own results. Unlike the headline estimate they are not corrected for "
    "picking the best of several recipes, so they flatter."
)
CORRECTED = "The estimate is corrected for picking the best of several recipes; a little optimism may remain."
DESCRIPTIVE = (
    "Fold changes, q-values and gene AUCs come from the samples that chose the genes. They describe those "
    "samples and overstate what new ones will show."
)
WHOLE_ARRAY = "This model needs all genes to be measured. The genes listed are only its leading ones, not a panel."
RESEARCH_USE = "For research use only. Not for diagnosis or treatment."


def uses_all_genes(result: Result) -> bool:
    return result.pipeline.selector.key in WHOLE_ARRAY_SELECTORS


def panel_caveats(result: Result) -> list[str]:
    return [EDITED] * result.edited + [WHOLE_ARRAY] * uses_all_genes(result)


def score_note(result: Result) -> str:
    """The line above a figure of held-out scores."""
    notes = [UNCORRECTED_SHORT] * bool(result.comparison) + [EDITED_SHORT] * result.edited
    return ". ".join(notes)


def score_caveats(result: Result) -> list[str]:
    return [UNCORRECTED] * bool(result.comparison) + [EDITED] * result.edited


def probability_caveat(result: Result) -> str:
    oversampled = result.pipeline.oversampler.key != "none"
    if result.pipeline.classifier.key == "logistic":
        return "Probabilities assume that the groups are equally common."
    return "The probabilities are uncalibrated scores: they rank the groups but are not chances." + (
        " After oversampling they also assume that the groups are equally common." * oversampled
    )


def recipes_tried(result: Result, tried: int) -> str:
    compared = len(result.recipe.candidates)
    if tried > compared:
        allowed = (
            f"allows only for the {compared} compared in this run" if result.comparison else "does not allow for that"
        )
        return f"In all, {tried} recipes were tried on this study; the estimate {allowed}."
    return f"{compared} recipes were tried on this study." if compared > 1 else "One recipe was tried on this study."
