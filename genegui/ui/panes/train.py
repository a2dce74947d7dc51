"""Step 4: watch the analysis run."""

import time
from collections.abc import Callable
from functools import partial

from genegui.analysis.describe import recipe_sentence
from genegui.figures.catalogue import convergence_figure
from genegui.ui.panes.pane import Pane
from genegui.ui.plot import Plot
from genegui.ui.session import Session
from genegui.ui.steps import Step
from genegui.ui.widgets import Banner, Meter, Text, button, card, column, row, time_left

_HONESTY = (
    "Part of the samples is held out, the genes are chosen and the model is fitted on the rest, and only then "
    "are the held-out samples called. Nothing that is scored was ever learned from, so the accuracy is what "
    "you can expect on new samples like these."
)
_REDRAW_SECONDS = 0.5


class TrainPane(Pane):
    title = "Train and test"
    manual = "methods"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._trace: tuple[float, ...] = ()
        self._drawn_at = 0.0
        self.problem = Banner()
        self.stage, self.time_left = Text(role="heading"), Text(role="muted", wrap=False)
        self.sentence = Text(role="muted")
        self.meter = Meter("Progress of training")
        self.cancel = button("Cancel", session.runs.cancel_training)
        self.swarm = Plot(session, "swarm convergence")
        status = card(
            row(self.stage, self.time_left, self.cancel, grow=self.stage, spacing=14),
            self.meter,
            self.sentence,
            margin=20,
        )
        honesty = card(Text("Why the estimate is honest", "heading"), Text(_HONESTY, "muted"), margin=20)
        layout = column(self.problem, status, honesty, spacing=12)
        layout.addWidget(self.swarm, 100)
        layout.addStretch(1)
        self.setLayout(layout)

    def forward(self) -> tuple[str, Callable[[], object] | None]:
        runs = self.session.runs
        if runs.training or runs.shown:
            return "Next: Review", None if runs.training else partial(self.moved.emit, Step.REVIEW)
        return "Train", runs.train if runs.can_train else None

    def refresh(self) -> None:
        runs = self.session.runs
        change = [("Change the method", partial(self.moved.emit, Step.METHOD))]
        self.problem.say(runs.failure or runs.stopped, "problem" if runs.failure else "info", change)
        self.sentence.setText("" if runs.recipe_problem else recipe_sentence(runs.recipe))
        self.cancel.setVisible(runs.training)

    def show_progress(self) -> None:
        runs, task = self.session.runs, self.session.tasks.running("train")
        self.meter.follow(task)
        self.stage.setText(task.stage if task else "Finished" if runs.shown else "Ready to train")
        self.time_left.setText(time_left(task))
        self._show_swarm(runs.swarm if task else runs.shown.run.result.model.convergence if runs.shown else ())

    def _show_swarm(self, trace: tuple[float, ...]) -> None:
        self.swarm.setVisible(bool(trace))
        due = not self.session.runs.training or time.monotonic() - self._drawn_at > _REDRAW_SECONDS
        if trace and trace != self._trace and due:
            self._trace, self._drawn_at = trace, time.monotonic()
            self.swarm.show_figure(convergence_figure(trace))
