"""The result in plain words."""

from collections.abc import Sequence

from genegui.analysis.result import Caution, Estimate, Level, PermutationTest, Result, Verdict
from genegui.analysis.rounding import percent

SIGNIFICANCE = 0.05
MARGIN = 0.1  # How far above chance a reliable interval must start.
FEWEST_SHUFFLES = 19  # With fewer, p cannot reach 0.05.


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
    level, headline, advice = _ruling(score, chance, test, result.cautions, testable)
    if result.edited:
        return Verdict(
            level="unknown",
            headline="Not validated: this panel was edited by hand",
            explanation=f"These figures are for the panel before it was edited. {explanation}",
            advice="Test the edited panel on new samples before you quote an accuracy for it.",
        )
    return Verdict(level=level, headline=headline, explanation=explanation, advice=advice)


def _ruling(
    score: Estimate, chance: float, test: PermutationTest | None, cautions: Sequence[Caution], testable: bool
) -> tuple[Level, str, str]:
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
    if any(caution.blocks_reliable for caution in cautions):
        return (
            "weak",
            "Weak: the groups differ, but the batches could be the reason",
            "Measure samples of every group together in one batch before you rely on these genes.",
        )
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
