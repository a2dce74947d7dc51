"""The panes that need the heavy libraries. A worker imports this module after the first paint."""

from genegui.analysis import run  # noqa: F401
from genegui.data import geo, loading  # noqa: F401
from genegui.ui.panes.classes import ClassesPane
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.pane import Pane
from genegui.ui.panes.review import ReviewPane
from genegui.ui.panes.train import TrainPane
from genegui.ui.steps import Step

PANES: dict[Step, type[Pane]] = {
    Step.CLASSES: ClassesPane,
    Step.METHOD: MethodPane,
    Step.TRAIN: TrainPane,
    Step.REVIEW: ReviewPane,
}
