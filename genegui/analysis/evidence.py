"""What can be said for each gene and against each sample."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from genegui.analysis.result import GeneEvidence, Predictions, StandIn, SuspectSample
from genegui.analysis.similarity import centred_blocks
from genegui.arrays import Floats, Ints
from genegui.data.dataset import Dataset
from genegui.methods.training import Matrix, Training

_STAND_INS = 5
_CLOSE_CORRELATION = 0.7
_NEARLY_EVERY_REPEAT = 0.8


def gene_evidence(
    dataset: Dataset, logged: Floats, rows: Ints, groups: Ints, genes: Ints, picked: Floats
) -> tuple[GeneEvidence, ...]:
    """Describe `genes` on the log values of the real training samples."""
    training = Training(Matrix(logged), rows, dataset.y[rows], groups[rows])
    values = training.filled(genes)
    ranks = stats.rankdata(values, axis=0)
    candidates = [dataset.positive] if len(dataset.classes) == 2 else list(range(len(dataset.classes)))
    members = [training.y == k for k in candidates]
    auc = np.array([(ranks[m].mean(axis=0) - (m.sum() + 1) / 2) / np.sum(~m) for m in members])
    auc = np.maximum(auc, 1 - auc)
    q_values, stand_ins = _q_values(training), _stand_ins(training, genes)
    evidence = []
    for place, gene in enumerate(genes.tolist()):
        best = int(auc[:, place].argmax())
        counts, means = training.moments.counts[:, gene], training.moments.class_means[:, gene]
        rest = np.where(np.arange(len(counts)) == candidates[best], 0, counts)
        measured = counts[candidates[best]] and rest.any()
        evidence.append(
            GeneEvidence(
                index=gene,
                picked=float(picked[place]),
                marks=candidates[best],
                log2_fold_change=float(means[candidates[best]] - rest @ means / rest.sum()) if measured else 0.0,
                q_value=float(q_values[gene]),
                auc=float(auc[best, place]),
                stand_ins=stand_ins[place],
            )
        )
    return tuple(evidence)


def _q_values(training: Training) -> Floats:
    """Benjamini-Hochberg over every gene's ANOVA. Replicates of one patient and class count once."""
    once = np.unique(np.stack([training.groups, training.y]), axis=1, return_index=True)[1]
    independent = Training(training.matrix, training.rows[once], training.y[once], training.groups[once])
    moments, usable = independent.moments, independent.usable
    classes = (moments.counts[:, usable] > 0).sum(axis=0)
    freedom = moments.total[usable] - classes
    with np.errstate(divide="ignore", invalid="ignore"):
        f = moments.between[usable] / (classes - 1) / (moments.within[usable] / freedom)
        p_values = np.nan_to_num(stats.f.sf(f, classes - 1, freedom), nan=1.0)
    q_values = np.ones(len(moments.total))
    q_values[usable] = stats.false_discovery_control(p_values)
    return q_values


def _stand_ins(training: Training, genes: Ints) -> list[tuple[StandIn, ...]]:
    def unit(block: Floats) -> Floats:
        block -= block.mean(axis=0)
        return block / np.maximum(np.linalg.norm(block, axis=0), 1e-6)

    panel = unit(training.filled(genes)).T
    blocks = centred_blocks(training.matrix.values)
    correlation = np.hstack([(panel @ unit(block[training.rows])).astype(np.float32) for block in blocks])
    allowed = np.setdiff1d(training.usable, genes)
    found = []
    for row in correlation:
        close = allowed[row[allowed] >= _CLOSE_CORRELATION]
        best = close[np.argsort(-row[close], kind="stable")[:_STAND_INS]]
        found.append(tuple(StandIn(index=gene, correlation=round(float(row[gene]), 4)) for gene in best.tolist()))
    return found


def pick_shares(panels: Sequence[Ints], genes: int) -> Floats:
    """The share of the panels that hold each gene; 1 where every gene is always used."""
    return np.bincount(np.concatenate(panels), minlength=genes) / len(panels) if panels else np.ones(genes)


def stability(panels: Sequence[Ints], genes: int) -> float | None:
    """Nogueira's index: 1 for identical panels, 0 for random ones."""
    shares = pick_shares(panels, genes)
    size = shares.mean()
    if len(panels) < 2 or size == 1:
        return None
    return float(1 - len(panels) / (len(panels) - 1) * np.mean(shares * (1 - shares)) / (size * (1 - size)))


def suspect_samples(y: Ints, predictions: Predictions) -> tuple[SuspectSample, ...]:
    """Those called wrongly in nearly every repeat, the most confidently wrong first."""
    samples = np.unique(predictions.sample)
    calls = predictions.predicted.reshape(-1, len(samples))
    wrong = (calls != y[samples]).mean(axis=0)
    own = predictions.probabilities[np.arange(calls.size), y[predictions.sample]].reshape(calls.shape).mean(axis=0)
    return tuple(
        SuspectSample(
            sample=int(samples[place]), wrong=float(wrong[place]), called=int(np.bincount(calls[:, place]).argmax())
        )
        for place in np.argsort(own, kind="stable")
        if wrong[place] >= _NEARLY_EVERY_REPEAT
    )
