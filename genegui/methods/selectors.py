"""The gene selectors on offer. Each `build` takes `genes`, `random_state` and the settings."""

from genegui.methods import citations
from genegui.methods.declaration import Method, Setting, by_key, lazily

_TOP = Setting(
    "top", "Genes ranked", "How many of the best-scoring genes pass the filter.", 200, 1, 10_000,
    paper_values=(150, 200, 300),
)  # fmt: skip
_SHORTLIST = Setting("top", "Shortlist", "How many genes the mutual-information filter keeps.", 100, 1, 2000)
_CORRELATION = Setting(
    "correlation_limit", "Correlation limit", "A gene this correlated with a better one is dropped.", 0.9, 0.1, 1
)  # fmt: skip

SELECTORS = by_key(
    Method(
        key="ridge-elimination",
        label="Moderated t + ridge elimination",
        help="Shortlists genes that differ steadily between groups, then keeps those that work best together.",
        phrase="moderated one-versus-rest t statistics followed by recursive elimination with ridge regression",
        build=lazily("genegui.methods.ridge_elimination:RidgeElimination"),
        settings=(Setting("top", "Shortlist", "How many genes enter the elimination.", 200, 1, 2000),),
        citations=(citations.SMYTH, citations.GUYON),
    ),
    Method(
        key="none",
        label="All genes",
        help="Keeps every gene, so there is no small panel to take to the bench.",
        phrase="no selection",
        build=lazily("genegui.methods.whole_array:AllGenes"),
    ),
    Method(
        key="chi-square",
        label="Chi-square",
        help="Cuts each gene into low and high ranges and ranks it by how unevenly the groups fall into them.",
        phrase="the chi-square statistic after MDL discretisation",
        build=lazily("genegui.methods.filters:ChiSquare"),
        settings=(_TOP,),
        citations=(citations.FAYYAD,),
    ),
    Method(
        key="information-gain",
        label="Information gain",
        help="Ranks each gene by how much knowing its range tells you about the group.",
        phrase="information gain after MDL discretisation",
        build=lazily("genegui.methods.filters:InformationGain"),
        settings=(_TOP,),
        citations=(citations.FAYYAD,),
    ),
    Method(
        key="chisig",
        label="ChiSIG",
        help="Keeps the genes that both chi-square and information gain rank near the top.",
        phrase="ChiSIG, the overlap of the chi-square and information-gain rankings after MDL discretisation",
        build=lazily("genegui.methods.filters:ChiSIG"),
        settings=(_TOP,),
        citations=(citations.AL_AZANI, citations.FAYYAD),
    ),
    Method(
        key="mutual-information",
        label="Mutual information",
        help="Ranks genes by information about the group, and drops any that merely repeats a better one.",
        phrase="mutual information with a correlation filter",
        build=lazily("genegui.methods.filters:MutualInformation"),
        settings=(_SHORTLIST, _CORRELATION),
        citations=(citations.YAQOOB, citations.FAYYAD),
    ),
    Method(
        key="mi-pso",
        label="MI-PSO",
        help="Shortlists genes by mutual information, then lets a particle swarm search for a good small set.",
        phrase="MI-PSO, a mutual-information filter followed by a binary particle swarm around an SVM",
        build=lazily("genegui.methods.mi_pso:MIPSO"),
        settings=(
            _SHORTLIST,
            _CORRELATION,
            Setting("exact_size", "Exact panel size", "Pick exactly as many genes as the panel limit.", False),
            Setting("particles", "Particles", "How many gene sets the swarm holds at once.", 30, 2, 500),
            Setting("iterations", "Iterations", "How many times each particle moves.", 100, 1, 5000),
            Setting("inner_folds", "Inner folds", "Folds of the training samples that score a set.", 5, 2, 20),
            Setting("alpha", "Weight on error", "The rest of the weight rewards a small set.", 0.99, 0, 1),
            Setting("inertia", "Inertia", "How much speed a particle keeps; best near 1.", 1.0, 0, 1.2),
            Setting("c1", "Pull to own best", "How strongly a particle returns to its best set.", 2.0, 0, 4),
            Setting("c2", "Pull to swarm best", "How strongly it follows the swarm's best set.", 2.0, 0, 4),
            Setting(
                "kernel", "Kernel", "The kernel of the SVM that scores a set.", "linear",
                choices=("linear", "polynomial", "rbf"),
            ),
        ),
        citations=(citations.YAQOOB, citations.FAYYAD),
    ),
    Method(
        key="pca",
        label="PCA",
        help="Blends all genes into a few components. This is not a gene panel: every gene must be measured.",
        phrase="principal component analysis",
        build=lazily("genegui.methods.whole_array:Components"),
        settings=(Setting("components", "Components", "How many components are kept.", 50, 1, 1000),),
        citations=(citations.AL_AZANI,),
    ),
)  # fmt: skip

WHOLE_ARRAY_SELECTORS = ("none", "pca")
"""Selectors whose models use every gene."""
