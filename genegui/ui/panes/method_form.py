"""The recipe's settings, from the panel limit down to the seed."""

from dataclasses import replace
from functools import partial
from typing import Any

from genegui.analysis.presets import GENE_SCALINGS, SCHEMES
from genegui.analysis.recipe import FOLDS, GENES, PERMUTATIONS, REPEATS, SEED, TEST_SHARE, Recipe
from genegui.methods.classifiers import CLASSIFIERS
from genegui.methods.oversamplers import OVERSAMPLERS
from genegui.methods.selectors import SELECTORS, WHOLE_ARRAY_SELECTORS
from genegui.ui.panes.fields import Abreast, MethodField, MethodTicks, SettingField, labelled
from genegui.ui.panes.pane import View
from genegui.ui.session import Session
from genegui.ui.widgets import Chooser, Fold, Text, card, column, holder, row, tick_box

_STAGES = (
    ("selector", "Gene selector", SELECTORS),
    ("oversampler", "Oversampler", OVERSAMPLERS),
    ("classifier", "Classifier", CLASSIFIERS),
)
_ORDERS = ((False, "Select genes, then oversample"), (True, "Oversample, then select genes"))


class MethodForm(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.genes = SettingField(GENES, lambda value: self._pipeline(genes=value))
        self.no_limit = tick_box(
            "No limit", lambda on: self._pipeline(genes=None if on else GENES.default), "Keep all that pass."
        )
        self.panel_only = tick_box(
            "New samples will have only the panel's genes, as with qPCR",
            lambda on: self._pipeline(panel_only=on),
            "The model then uses nothing from the rest of the array, and is tested that way.",
        )
        self._limit = holder(column(row(self.genes, self.no_limit, grow=self.genes), self.panel_only, spacing=6))
        self.stages = {
            stage: MethodField(name, catalogue, partial(self._set_stage, stage)) for stage, name, catalogue in _STAGES
        }
        self.ticks = {
            stage: MethodTicks(f"{name}s", catalogue, partial(self._set_ticks, stage))
            for stage, name, catalogue in _STAGES
        }
        self._single = holder(column(*self.stages.values(), spacing=10))
        self._grid = Abreast(*self.ticks.values())
        self.shuffle_grid = tick_box(
            "Also test the whole comparison against chance (slow)",
            lambda on: self._recipe(permutations=PERMUTATIONS.default if on else 0),
            "Reruns every recipe on shuffled labels. You can also ask for this after seeing the results.",
        )
        self.preparation, self.validation = self._preparation(), self._validation()
        self.setLayout(
            column(
                card(self._limit, self._single, self._grid, self.shuffle_grid, spacing=12),
                card(self.validation, self.preparation, margin=10),
                spacing=10,
            )
        )

    def _preparation(self) -> Fold:
        self.order = Chooser("Order", lambda first: self._pipeline(oversample_first=first))
        self.scaling = Chooser("Gene scaling", lambda key: self._pipeline(gene_scaling=key))
        self._scaling_help = Text(role="muted")
        self.normalise = tick_box(
            "Put every sample on a common scale",
            lambda on: self._pipeline(normalise_samples=on),
            "Removes differences in brightness. New samples then need the whole array.",
        )
        self._order_row = labelled(self.order)
        fields = self._order_row, labelled(self.scaling, self._scaling_help), self.normalise
        return Fold("Preparing the values", column(*fields))

    def _validation(self) -> Fold:
        self.scheme = Chooser("Validation", self.session.runs.choose_scheme)
        self._scheme_help = Text(role="muted")
        self.numbers = {
            setting.key: SettingField(setting, partial(self._set_validation, setting.key))
            for setting in (FOLDS, REPEATS, TEST_SHARE)
        }
        self.duplicates = tick_box(
            "Keep near-identical samples together",
            partial(self._set_validation, "group_duplicates"),
            "Otherwise a sample could be tested against its own copy, which flatters the result.",
        )
        self.shuffles = SettingField(PERMUTATIONS, lambda value: self._recipe(permutations=value))
        self.seed = SettingField(SEED, lambda value: self._recipe(seed=value))
        scheme = labelled(self.scheme, self._scheme_help)
        return Fold(
            "How it is tested", column(scheme, *self.numbers.values(), self.shuffles, self.seed, self.duplicates)
        )

    def refresh(self) -> None:
        recipe = self.session.runs.recipe
        pipeline, candidates = recipe.pipeline, recipe.candidates
        self.genes.show_value(pipeline.genes or GENES.default)
        self.genes.setEnabled(pipeline.genes is not None)
        self.no_limit.setChecked(pipeline.genes is None)
        self._limit.setEnabled(bool(recipe.grid) or pipeline.selector.key not in WHOLE_ARRAY_SELECTORS)
        self._single.setVisible(recipe.grid is None)
        self._grid.setVisible(recipe.grid is not None)
        for stage in self.stages:
            if recipe.grid:
                self.ticks[stage].show_choices(getattr(recipe.grid, f"{stage}s"))
            else:
                self.stages[stage].show_choice(getattr(pipeline, stage))
        self.shuffle_grid.setVisible(recipe.grid is not None)
        self.shuffle_grid.setChecked(recipe.permutations > 0)
        self.order.offer(_ORDERS, pipeline.oversample_first)
        self._order_row.setVisible(any(candidate.oversampler.key != "none" for candidate in candidates))
        self.scaling.offer([(key, words[0]) for key, words in GENE_SCALINGS.items()], pipeline.gene_scaling)
        self._scaling_help.setText(GENE_SCALINGS[pipeline.gene_scaling][1])
        self.normalise.setChecked(pipeline.normalise_samples)
        self.panel_only.setChecked(pipeline.panel_only)
        self._show_validation(recipe)

    def _show_validation(self, recipe: Recipe) -> None:
        validation, allows = recipe.validation, self.session.runs.allows
        schemes = [(key, words[0]) for key, words in SCHEMES.items() if allows(key)]
        self.scheme.offer(schemes, validation.scheme)
        more = " More ways appear when Classes has a batch or a split column." * (len(schemes) < len(SCHEMES))
        self._scheme_help.setText(SCHEMES[validation.scheme][1] + more)
        for key, field in self.numbers.items():
            field.show_value(getattr(validation, key))
            field.setVisible(validation.scheme == ("hold-out" if key == TEST_SHARE.key else "k-fold"))
        self.duplicates.setChecked(validation.group_duplicates)
        self.shuffles.show_value(recipe.permutations)
        self.seed.show_value(recipe.seed)

    def _recipe(self, **changes: Any) -> None:
        self.session.runs.choose(replace(self.session.runs.recipe, **changes))

    def _pipeline(self, **changes: Any) -> None:
        self._recipe(pipeline=replace(self.session.runs.recipe.pipeline, **changes))

    def _set_stage(self, stage: str, choice: Any) -> None:
        self._pipeline(**{stage: choice})
        if stage == "selector" and choice.key in WHOLE_ARRAY_SELECTORS:  # There is then no panel.
            self._pipeline(panel_only=False)

    def _set_ticks(self, stage: str, choices: Any) -> None:
        if grid := self.session.runs.recipe.grid:
            self._recipe(grid=replace(grid, **{f"{stage}s": choices}))

    def _set_validation(self, key: str, value: Any) -> None:
        self._recipe(validation=replace(self.session.runs.recipe.validation, **{key: value}))
