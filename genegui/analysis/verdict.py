"""The result in plain words."""

from genegui.analysis.result import Level, Result, Verdict
from genegui.analysis.rounding import percent

SIGNIFICANCE = 0.05
MARGIN = 0.1  # How far above chance a reliable interval must start.
FEWEST_SHUFFLES = 19  # With fewer, p cannot reach 0.05.


_MEASURE_TOGETHER = "Measure samples of every group together, in the same way, before you rely on these genes."
_OTHER_REASONS = {
    "batch": ("Weak: the groups differ, but the batches could be the reason", _MEASURE_TOGETHER),
    "artefact": ("Weak: the groups differ, but how they were measured could be the reason", _MEASURE_TOGETHER),
    "duplicates": (
        "Weak: the groups differ, but many samples look like copies of one specimen",
        "Test the panel on independent specimens before you rely on these genes.",
    ),
}

PENDING = Verdict(level="unknown", headline="", explanation="", advice="")


def judge(result: Result, classes: int, testable: bool) -> Verdict:
    """`classes` counts those tested; `testable` is whether any result could have reached significance."""
    score, test, chance = result.metrics["balanced_accuracy"], result.permutation, 1 / classes
    explanation = (
        f"On new samples like these, expect a balanced accuracy of about {percent(score.value)} "
        f"(95% interval {percent(score.low)} to {percent(score.high)}). Guessing would give {chance:.0%}."
    )
    if result.comparison:
        explanation += " This estimate is corrected for picking the best of several recipes."
    if test:
        as_good = sum(shuffle >= test.observed for shuffle in test.shuffled)
        explanation += (
            f" Of {len(test.shuffled)} runs on shuffled labels, {as_good or 'none'} did as well "
            f"(p = {test.p_value:.2g})."
        )
        if result.recipe.validation.scheme not in ("k-fold", "leave-one-out"):
            explanation += " That test cross-validates on all samples."
    level, headline, advice = _ruling(result, chance, testable)
    if result.edited:
        return Verdict(
            level="unknown",
            headline="Not validated: this panel was edited by hand",
            explanation=f"These figures are for the panel before it was edited. {explanation}",
            advice="Test the edited panel on new samples before you quote an accuracy for it.",
        )
    return Verdict(level=level, headline=headline, explanation=explanation, advice=advice)


def _ruling(result: Result, chance: float, testable: bool) -> tuple[Level, str, str]:
    score, test = result.metrics["balanced_accuracy"], result.permutation
    if not testable:
        return (
            "unknown",
            "Unknown: too few samples to tell a signal from luck",
            "With so few patients even a perfect score can be chance. Collect more before you rely on any gene.",
        )
    if test is None:
        return (
            "unknown",
            "Not yet tested against chance",
            "Run the test with 99 shuffles or more before you rely on this panel.",
        )
    if test.p_value > SIGNIFICANCE:
        return (
            "none",
            "No signal found: this panel does no better than chance",
            "Do not take these genes to the bench. Check the labels, or collect more samples; trying "
            "method after method until one looks good will only find luck.",
        )
    if score.value <= chance:
        return (
            "weak",
            "Weak: the groups differ, but the panel failed on the held-out samples",
            "Do not rely on this panel. Find out how the held-out samples differ from the others.",
        )
    across_batches = result.recipe.validation.scheme == "leave-one-batch-out"
    for caution in result.cautions:
        if caution.blocks_reliable or (score.low < caution.rival and not across_batches):
            return ("weak", *_OTHER_REASONS[caution.kind])
    if score.low < chance + MARGIN:
        return (
            "weak",
            "Weak: there is some signal, but it may be too little to use",
            "Treat these genes as leads. Collect more samples, or test the panel on another study, before bench work.",
        )
    return (
        "reliable",
        "Reliable: this panel tells the groups apart",
        "Confirm it on independent samples, starting with the genes that were picked most often.",
    )
