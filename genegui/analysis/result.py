"""What an analysis finds. Samples, genes and classes are numbered as in its `Dataset`."""

from dataclasses import dataclass
from typing import Literal

from genegui.analysis.recipe import Pipeline, Recipe
from genegui.arrays import ArrayRecord, Floats, Ints
from genegui.methods.formula import Formula

Level = Literal["reliable", "weak", "none", "unknown"]


@dataclass(frozen=True)
class Estimate:
    """A fraction with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Predictions(ArrayRecord):
    """One row for each time that a real sample was held out. Repeats and folds count from 0."""

    sample: Ints
    repeat: Ints
    fold: Ints
    probabilities: Floats  # (rows, classes)

    @property
    def predicted(self) -> Ints:
        return self.probabilities.argmax(axis=1)


@dataclass(frozen=True, kw_only=True)
class StandIn:
    """A gene outside the panel that follows a panel gene closely."""

    index: int
    correlation: float


@dataclass(frozen=True, kw_only=True)
class GeneEvidence:
    """One panel gene. All but `picked` describe the training samples after selection, so they flatter."""

    index: int
    picked: float  # The share of folds whose panel held it.
    marks: int  # The class that it sets apart best; the positive class where there are two.
    log2_fold_change: float  # That class against the rest; in the file's own units if it came logged.
    q_value: float
    auc: float  # That class against the rest, 0.5 to 1.
    stand_ins: tuple[StandIn, ...]


@dataclass(frozen=True, kw_only=True)
class SuspectSample:
    """A sample that is called wrongly in nearly every repeat, so its label may be wrong."""

    sample: int
    wrong: float  # The share of repeats.
    called: int


@dataclass(frozen=True, kw_only=True)
class Caution:
    kind: Literal["batch", "duplicates", "artefact", "few-samples"]
    text: str
    blocks_reliable: bool = False
    rival: float = 0.0  # The balanced accuracy of the batch alone, which a reliable panel must beat.


@dataclass(frozen=True, kw_only=True)
class PermutationTest:
    observed: float
    shuffled: tuple[float, ...]  # Fewer than asked for if the answer was plainly no.
    p_value: float


@dataclass(frozen=True, kw_only=True)
class Verdict:
    level: Level
    headline: str
    explanation: str  # What to expect on new samples, the interval, and what guessing gives.
    advice: str


@dataclass(frozen=True, kw_only=True)
class Standing:
    """A candidate of Compare. Its score is not corrected for picking the best."""

    candidate: int  # Index into `Recipe.candidates`.
    score: Estimate
    ties_best: bool


@dataclass(frozen=True, kw_only=True)
class Comparison:
    leaderboard: tuple[Standing, ...]  # Best first.
    corrected: dict[str, Estimate]


@dataclass(frozen=True, kw_only=True)
class CurvePoint:
    size: float  # Genes or training samples: the mean over folds.
    score: Estimate


@dataclass(frozen=True, kw_only=True)
class RunScores:
    """The balanced accuracy of one method over repeated runs."""

    name: str
    scores: tuple[float, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(ArrayRecord):
    """The recipe refitted on all training samples."""

    samples: Ints
    genes: Ints  # In rank order; every usable gene for the whole-array selectors.
    formula: Formula | None  # Linear models are kept as numbers; others are refitted to predict.
    fitted: Floats  # Its probabilities for `samples`, which a refit must reproduce.
    loadings: Floats | None = None  # PCA only: (up to 3 components, panel rows).
    convergence: tuple[float, ...] = ()  # MI-PSO only: the best fitness after each iteration.


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(ArrayRecord):
    dataset_fingerprint: str
    recipe: Recipe
    pipeline: Pipeline  # The one shown: the recipe's own, or Compare's winner, or the adopted candidate.
    validation_text: str  # As carried out, such as "10-fold cross-validation, repeated 5 times".
    groups: Ints  # Patients, joined with near-duplicates: what folds kept together.
    predictions: Predictions
    metrics: dict[str, Estimate]  # The headline; after Compare it is the corrected estimate.
    class_recall: tuple[Estimate, ...]
    model: Model
    panel: tuple[GeneEvidence, ...]  # For the whole-array selectors, only the leading genes.
    stability: float | None
    suspects: tuple[SuspectSample, ...]
    cautions: tuple[Caution, ...]
    notes: tuple[str, ...]  # The dataset's notes, then whatever the analysis adjusted.
    verdict: Verdict
    permutation: PermutationTest | None = None
    comparison: Comparison | None = None
    edited: bool = False  # The panel was changed by hand, so the metrics do not vouch for it.
    panel_size_curve: tuple[CurvePoint, ...] = ()
    learning_curve: tuple[CurvePoint, ...] = ()
    swarm_runs: tuple[RunScores, ...] = ()


@dataclass(frozen=True, kw_only=True)
class GeneMatch:
    """Where a panel gene was found among the new samples' genes."""

    index: int
    found_as: str
    by: Literal["ID", "symbol"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Application(ArrayRecord):
    """A model's calls for new samples, which are numbered as in their own study."""

    samples: tuple[str, ...]
    probabilities: Floats  # (samples, classes)
    flags: tuple[str, ...]  # "" or how the sample is unlike any in training.
    matches: tuple[GeneMatch, ...]
    y: Ints  # The given class, or -1.
    metrics: dict[str, Estimate]  # The external validation; empty without labels.
    notes: tuple[str, ...]

    @property
    def predicted(self) -> Ints:
        return self.probabilities.argmax(axis=1)
