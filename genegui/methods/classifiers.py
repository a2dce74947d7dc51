"""The classifiers on offer. Each `build` takes the training shape, the class count, a seed and the settings."""

from genegui.methods import citations
from genegui.methods.declaration import Method, Setting, by_key, lazily

_ESTIMATORS = "genegui.methods.estimators"


def _trees(default: int) -> Setting:
    return Setting("trees", "Trees", "How many decision trees are grown.", default, 1, 5000)


def _learning_rate(default: float, *paper_values: float) -> Setting:
    help = "How large each learning step is."
    return Setting("learning_rate", "Learning rate", help, default, 0.001, 1, paper_values=paper_values)


def _cost(default: float) -> Setting:
    return Setting("cost", "Cost C", "Higher values fit the training samples more closely.", default, 0.001, 1000)


def _committee(key: str, label: str, help: str) -> Method:
    return Method(
        key=key,
        label=label,
        help=help,
        phrase=f"{label.lower()} over an RBF support vector machine, a decision tree and logistic regression",
        build=lazily(f"{_ESTIMATORS}:committee", kind=key),
        citations=(citations.AL_AZANI,),
        holds_interpreter=True,
    )


CLASSIFIERS = by_key(
    Method(
        key="logistic",
        label="Logistic regression",
        help="A weighted sum of the genes that can be written out as a formula; small groups count equally.",
        phrase="class-weighted logistic regression with a ridge penalty",
        build=lazily(f"{_ESTIMATORS}:logistic"),
        settings=(_cost(0.1),),
    ),
    Method(
        key="svm",
        label="SVM",
        help="A support vector machine draws the widest possible border between the groups.",
        phrase="a support vector machine",
        build=lazily(f"{_ESTIMATORS}:svm"),
        settings=(
            Setting(
                "kernel",
                "Kernel",
                "The shape that the border may take.",
                "linear",
                choices=("linear", "polynomial", "rbf", "puk"),
                paper_values=("linear", "polynomial", "rbf", "puk"),
            ),
            _cost(1.0),
            Setting("degree", "Degree", "The degree of the polynomial kernel.", 2, 1, 5),
            Setting("width", "Width", "The reach of the RBF or PUK kernel; 0 fits it to the data.", 0.0, 0, 1000),
        ),
        citations=(citations.CORTES,),
    ),
    Method(
        key="random-forest",
        label="Random forest",
        help="Many decision trees, each shown part of the data, vote.",
        phrase="a random forest",
        build=lazily(f"{_ESTIMATORS}:random_forest"),
        settings=(_trees(100),),
        citations=(citations.BREIMAN_FOREST,),
        holds_interpreter=True,
    ),
    Method(
        key="mlp",
        label="Neural network (MLP)",
        help="A small neural network with one hidden layer.",
        phrase="a multilayer perceptron with one hidden layer",
        build=lazily(f"{_ESTIMATORS}:mlp"),
        settings=(
            Setting(
                "hidden_units",
                "Hidden units",
                "0 means half of genes plus groups, up to 500.",
                0,
                0,
                2000,
                paper_values=(0, 20, 50, 80),
            ),
            _learning_rate(0.3, 0.1, 0.3, 0.5),
            Setting("momentum", "Momentum", "How much of the last step carries over.", 0.2, 0, 0.99),
            Setting("epochs", "Epochs", "The most passes over the training samples.", 500, 1, 10_000),
        ),
        citations=(citations.AL_AZANI,),
        holds_interpreter=True,
    ),
    Method(
        key="knn-ensemble",
        label="Nearest-neighbour vote",
        help="The 1, 3 and 5 most similar training samples each cast one vote.",
        phrase="a majority vote of 1-, 3- and 5-nearest-neighbour classifiers",
        build=lazily(f"{_ESTIMATORS}:neighbour_vote"),
        citations=(citations.AL_AZANI,),
    ),
    Method(
        key="bagging",
        label="Bagging",
        help="A few decision trees, each grown on a resample, vote.",
        phrase="bagged decision trees",
        build=lazily(f"{_ESTIMATORS}:bagging"),
        settings=(_trees(10),),
        citations=(citations.BREIMAN_BAGGING,),
        holds_interpreter=True,
    ),
    Method(
        key="gradient-boosting",
        label="Gradient boosting",
        help="Small trees are added one by one, each mending the errors of those before.",
        phrase="gradient-boosted trees",
        build=lazily(f"{_ESTIMATORS}:gradient_boosting"),
        settings=(_trees(100), _learning_rate(0.1)),
        citations=(citations.FRIEDMAN,),
        holds_interpreter=True,
    ),
    Method(
        key="xgboost",
        label="XGBoost",
        help="Gradient boosting with a penalty on complex trees.",
        phrase="XGBoost",
        build=lazily(f"{_ESTIMATORS}:xgboost"),
        settings=(
            _trees(100),
            _learning_rate(0.3),
            Setting("depth", "Depth", "The most questions that one tree may ask in a row.", 6, 1, 20),
        ),
        citations=(citations.CHEN,),
    ),
    _committee("stacking", "Stacking", "Learns how far to trust an SVM, a tree and a logistic regression."),
    _committee("hard-voting", "Hard voting", "An SVM, a tree and a logistic regression each cast one vote."),
    _committee("soft-voting", "Soft voting", "Averages the confidence of an SVM, a tree and a logistic regression."),
)
