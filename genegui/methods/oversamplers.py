"""The oversamplers on offer. Each `build` takes `random_state` and the settings."""

from genegui.methods import citations
from genegui.methods.declaration import Method, Setting, by_key, lazily

_NEIGHBOURS = Setting(
    "neighbours", "Neighbours", "New samples lie between a sample and one of this many like it.", 5, 1, 50
)


def _variant(key: str, label: str, help: str, citation: str) -> Method:
    return Method(
        key=key,
        label=label,
        help=help,
        phrase=label,
        build=lazily("genegui.methods.balancing:Balancer", variant=key),
        settings=(_NEIGHBOURS,),
        citations=(citation,),
    )


OVERSAMPLERS = by_key(
    Method(
        key="none",
        label="No oversampling",
        help="Trains on the real samples alone.",
        phrase="no oversampling",
        build=lazily("genegui.methods.balancing:Balancer", variant="none"),
    ),
    _variant("smote", "SMOTE", "Fills out small groups with blends of their real samples.", citations.CHAWLA),
    _variant(
        "borderline-1",
        "Borderline-SMOTE 1",
        "Blends only the samples that lie near another group.",
        citations.HAN,
    ),
    _variant(
        "borderline-2",
        "Borderline-SMOTE 2",
        "As Borderline 1, but also reaches a little way towards the other group.",
        citations.HAN,
    ),
    _variant("svm-smote", "SVM-SMOTE", "Adds samples along the border that an SVM finds.", citations.NGUYEN),
    _variant("kmeans-smote", "KMeans-SMOTE", "Adds samples inside clusters of the small group.", citations.DOUZAS),
)
