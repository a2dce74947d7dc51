"""The user's choices on the Method pane."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from genegui.errors import InputError
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.declaration import Choice, Setting, completed
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.selectors import SELECTORS

GeneScaling = Literal["damped", "standard", "min-max"]
Scheme = Literal["k-fold", "leave-one-out", "hold-out", "study-split", "leave-one-batch-out"]
Extra = Literal["panel-size", "learning-curve", "swarm-runs"]

MOST_CANDIDATES = 500

GENES = Setting("genes", "Largest panel", "The most genes that the panel may hold.", 20, 1, 10_000)
FOLDS = Setting("folds", "Folds", "The samples are cut into this many parts; each is held out in turn.", 10, 2, 100)
REPEATS = Setting("repeats", "Repeats", "How many times the samples are cut afresh.", 5, 1, 100)
TEST_SHARE = Setting("test_share", "Share held out", "The share of samples kept for the test.", 0.2, 0.05, 0.5)
PERMUTATIONS = Setting(
    "permutations",
    "Shuffles",
    "Reruns on shuffled labels, to see what luck can do; 0 skips the test.",
    99,
    0,
    99_999,
)
SEED = Setting("seed", "Seed", "The same seed gives the same result.", 42, 0, 2**31 - 1)


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    """Everything that is learned inside a training fold."""

    selector: Choice
    oversampler: Choice
    classifier: Choice
    genes: int | None = 20  # The panel limit; None keeps all that the selector passes.
    oversample_first: bool = False
    normalise_samples: bool = False  # Put each sample on a common scale, which needs its whole array.
    gene_scaling: GeneScaling = "standard"
    panel_only: bool = False  # The classifier may use nothing but the panel's own values.

    def checked(self) -> "Pipeline":
        if self.genes is not None:
            GENES.checked(self.genes)
        return replace(
            self,
            selector=completed(SELECTORS, self.selector),
            oversampler=completed(OVERSAMPLERS, self.oversampler),
            classifier=completed(CLASSIFIERS, self.classifier),
        )

    @property
    def names(self) -> tuple[str, str, str]:
        """The selector, oversampler and classifier in words."""
        return (
            SELECTORS[self.selector.key].name(self.selector),
            OVERSAMPLERS[self.oversampler.key].name(self.oversampler),
            CLASSIFIERS[self.classifier.key].name(self.classifier),
        )


@dataclass(frozen=True, kw_only=True)
class Grid:
    """What Compare tries: every combination of these."""

    selectors: tuple[Choice, ...]
    oversamplers: tuple[Choice, ...]
    classifiers: tuple[Choice, ...]

    def checked(self) -> "Grid":
        size = len(self.selectors) * len(self.oversamplers) * len(self.classifiers)
        if not 1 <= size <= MOST_CANDIDATES:
            raise InputError(
                f"Compare was given {size} recipes. Tick at least one selector, one oversampler and one "
                f"classifier, and at most {MOST_CANDIDATES} combinations."
            )
        return Grid(
            selectors=tuple(dict.fromkeys(completed(SELECTORS, c) for c in self.selectors)),
            oversamplers=tuple(dict.fromkeys(completed(OVERSAMPLERS, c) for c in self.oversamplers)),
            classifiers=tuple(dict.fromkeys(completed(CLASSIFIERS, c) for c in self.classifiers)),
        )


@dataclass(frozen=True, kw_only=True)
class Validation:
    scheme: Scheme = "k-fold"
    folds: int = 10
    repeats: int = 5
    test_share: float = 0.2
    group_duplicates: bool = True  # Keep near-identical samples in one fold.


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """One analysis. With a `grid`, `pipeline` gives only the settings that the candidates share."""

    method: str  # The preset that it started from.
    pipeline: Pipeline
    grid: Grid | None = None
    adopted: int | None = None  # The candidate that the user took; None shows the winner.
    validation: Validation = Validation()
    permutations: int = 99
    seed: int = 42
    extras: tuple[Extra, ...] = ()

    @property
    def candidates(self) -> tuple[Pipeline, ...]:
        if self.grid is None:
            return (self.pipeline,)
        return tuple(
            replace(self.pipeline, selector=selector, oversampler=oversampler, classifier=classifier)
            for selector, oversampler, classifier in product(
                self.grid.selectors, self.grid.oversamplers, self.grid.classifiers
            )
        )

    def checked(self) -> "Recipe":
        """The recipe with every setting filled in. Raises `InputError` if one is out of range."""
        FOLDS.checked(self.validation.folds)
        REPEATS.checked(self.validation.repeats)
        TEST_SHARE.checked(self.validation.test_share)
        PERMUTATIONS.checked(self.permutations)
        SEED.checked(self.seed)
        recipe = replace(self, pipeline=self.pipeline.checked(), grid=self.grid and self.grid.checked())
        if self.adopted is not None and not (recipe.grid and 0 <= self.adopted < len(recipe.candidates)):
            raise InputError(f"“adopted” is {self.adopted}, which is not a recipe of the grid. Remove it.")
        return recipe
