"""Controls that are generated from the methods' declarations."""

from collections.abc import Callable, Mapping
from itertools import product

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QDoubleSpinBox, QGridLayout, QWidget

from genegui.figures.overrides import contained
from genegui.methods.declaration import Choice, Method, Setting, Value
from genegui.ui.widgets import Chooser, Fold, Text, column, empty, holder, row, tick_box, tooltip

_NAME_WIDTH = 112


def labelled(control: QWidget, help: Text | None = None, beside: QWidget | None = None) -> QWidget:
    """A control after its accessible name, with its explanation below."""
    name = Text(control.accessibleName())
    name.setFixedWidth(_NAME_WIDTH)
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(3)
    grid.setColumnStretch(1, 1)
    grid.addWidget(name, 0, 0)
    grid.addWidget(control, 0, 1)
    if beside:
        grid.addWidget(beside, 0, 2)
    if help:
        grid.addWidget(help, 1, 1, 1, -1)
    return holder(grid)


class Abreast(QWidget):
    """Widgets side by side, or one above another where there is no room for that."""

    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self._parts, self._row = parts, row(*parts, spacing=12)
        self.setLayout(self._row)

    def minimumSizeHint(self) -> QSize:
        return QSize(max(part.minimumSizeHint().width() for part in self._parts), self._row.minimumSize().height())

    @contained()
    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = sum(part.minimumSizeHint().width() + self._row.spacing() for part in self._parts)
        fits = needed - self._row.spacing() <= self.width()
        self._row.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)


class Number(QDoubleSpinBox):
    def __init__(self, setting: Setting, action: Callable[[Value], object]) -> None:
        super().__init__()
        whole = isinstance(setting.default, int)
        self.setDecimals(0 if whole else 3)
        self.setRange(setting.low, setting.high)
        self.lineEdit().setTextMargins(7, 0, 0, 0)
        self.setSingleStep(1 if whole else 0.05)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
        self.valueChanged.connect(lambda value: action(round(value) if whole else value))

    def textFromValue(self, value: float) -> str:
        text, locale = super().textFromValue(value), self.locale()
        return text.rstrip("0").removesuffix(locale.decimalPoint()) if self.decimals() else text

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a pane must not change a setting on the way past.


class SettingField(QWidget):
    """A setting's name, its control and its explanation. `action` hears only the user."""

    def __init__(self, setting: Setting, action: Callable[[Value], object]) -> None:
        super().__init__()
        self.setting = setting
        self.control: Chooser | QCheckBox | Number
        if setting.choices:
            self.control = Chooser(setting.label, action)
        elif isinstance(setting.default, bool):
            self.control = tick_box("", action)
        else:
            self.control = Number(setting, action)
        self.control.setAccessibleName(setting.label)
        self.control.setAccessibleDescription(setting.help)
        self.control.setFixedWidth(112)
        name, help = Text(setting.label), Text(setting.help, "muted")
        name.setFixedWidth(_NAME_WIDTH)
        self.setLayout(row(name, self.control, help, grow=help, spacing=10))

    def show_value(self, value: Value) -> None:
        if isinstance(self.control, Chooser):
            self.control.offer([(choice, choice) for choice in self.setting.choices], value)
        elif isinstance(self.control, QCheckBox):
            self.control.setChecked(bool(value))
        elif self.control.value() != value:  # Setting it again would disturb the user's typing.
            with QSignalBlocker(self.control):
                self.control.setValue(float(value))


class MethodField(QWidget):
    """One method out of a catalogue, with its expert settings folded away."""

    def __init__(self, name: str, catalogue: Mapping[str, Method], action: Callable[[Choice], object]) -> None:
        super().__init__()
        self._catalogue, self._action = catalogue, action
        self._choice = Choice("")
        self.chooser = Chooser(name, lambda key: action(catalogue[key].choose()))
        self._help = Text(role="muted")
        self._settings = column(spacing=6)
        self._settings.setContentsMargins(0, 6, 0, 6)
        self.fields: dict[str, SettingField] = {}
        self.fold = Fold("Expert settings", self._settings)
        self.fold.toggle.setAccessibleName(f"{name}: expert settings")
        self.setLayout(column(labelled(self.chooser, self._help, self.fold.toggle), self.fold, spacing=0))

    def show_choice(self, choice: Choice) -> None:
        method = self._catalogue[choice.key]
        self.chooser.offer([(key, other.label) for key, other in self._catalogue.items()], choice.key)
        if choice.key != self._choice.key:
            self._help.setText(method.help)
            empty(self._settings)
            self.fields = {setting.key: self._field(setting) for setting in method.settings}
            self.fold.toggle.setEnabled(bool(method.settings))
        self._choice = choice
        for key, field in self.fields.items():
            field.show_value(choice.settings[key])

    def _field(self, setting: Setting) -> SettingField:
        field = SettingField(
            setting,
            lambda value: self._action(Choice(self._choice.key, self._choice.settings | {setting.key: value})),
        )
        self._settings.addWidget(field)
        return field


class MethodTicks(QWidget):
    """The methods of one catalogue that Compare should try, and the papers' variants of each."""

    def __init__(
        self, name: str, catalogue: Mapping[str, Method], action: Callable[[tuple[Choice, ...]], object]
    ) -> None:
        super().__init__()
        self._catalogue, self._action = catalogue, action
        self.methods: dict[str, QCheckBox] = {}
        self.variants: dict[tuple[str, str, Value], QCheckBox] = {}
        self._variant_rows: dict[str, QWidget] = {}
        layout = column(Text(name, "heading"), spacing=4)
        for key, method in catalogue.items():
            self.methods[key] = tick_box(method.label, self._changed, method.help)
            layout.addWidget(self.methods[key])
            if any(setting.paper_values for setting in method.settings):
                self._variant_rows[key] = self._variant_row(method)
                layout.addWidget(self._variant_rows[key])
        layout.addStretch(1)
        self.setLayout(layout)

    def show_choices(self, choices: tuple[Choice, ...]) -> None:
        for key, box in self.methods.items():
            box.setChecked(any(choice.key == key for choice in choices))
        for key, variants in self._variant_rows.items():
            variants.setVisible(self.methods[key].isChecked())
        for (key, setting, value), box in self.variants.items():
            box.setChecked(any(c.key == key and c.settings[setting] == value for c in choices))

    def _variant_row(self, method: Method) -> QWidget:
        layout = column(spacing=2)
        layout.setContentsMargins(24, 0, 0, 4)
        for setting in (setting for setting in method.settings if setting.paper_values):
            name = Text(setting.label, "muted")
            name.setToolTip(tooltip(setting.help))
            grid = QGridLayout()
            grid.setSpacing(2)
            across = 2 if len(setting.paper_values) > 3 else 3
            for number, value in enumerate(setting.paper_values):
                box = tick_box(str(value), self._changed, setting.help)
                box.setAccessibleName(f"{method.label}: {setting.label} {value}")
                self.variants[method.key, setting.key, value] = box
                grid.addWidget(box, *divmod(number, across))
            layout.addWidget(name)
            layout.addLayout(grid)
        return holder(layout)

    def _changed(self, _: bool) -> None:
        choices = []
        for key, method in self._catalogue.items():
            if self.methods[key].isChecked():
                ticked = {
                    s.key: [v for v in s.paper_values if self.variants[key, s.key, v].isChecked()] or [s.default]
                    for s in method.settings
                }
                for values in product(*ticked.values()):
                    choices.append(method.choose(**dict(zip(ticked, values, strict=True))))
        self._action(tuple(choices))
