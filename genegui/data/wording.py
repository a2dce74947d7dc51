"""What was understood of a study, in a line."""

from genegui.data.spec import Scale, StudySpec
from genegui.data.study import Study
from genegui.data.vocabulary import counted

SCALE_LABELS: dict[Scale, str] = {"raw": "Raw intensities", "log": "Already logged", "counts": "Read counts"}
_TRANSFORMS: dict[Scale, str] = {"raw": "log2 will be applied", "counts": "log-CPM will be applied"}


def describe(study: Study, spec: StudySpec) -> str:
    """Such as "72 samples × 7,129 genes, raw intensities; log2 will be applied"."""
    scale = spec.scale or study.scale
    transform = _TRANSFORMS.get(scale) if spec.take_logs else None
    size = f"{counted(len(study.samples), 'sample')} × {counted(len(study.genes), 'gene')}"
    return f"{size}, {SCALE_LABELS[scale].lower()}; {transform or 'values will be used as they are'}"
