from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genegui.errors import InputError
from genegui.ui.panes.classes import ClassesPane
from genegui.ui.pasting import pasted_labels
from tests.studies import simulate, write_csv
from tests.ui.acting import cells, clipboard, edit_cell, select, tick, type_in


@pytest.fixture
def classes(app, tmp_path):
    path = write_csv(simulate((6, 8, 4), genes=30, classes=("normal", "tumour", "stroma")), tmp_path / "study.csv")
    table = pd.read_csv(path, index_col=0)
    table.insert(1, "patient", [f"P{n % 9}" for n in range(18)])
    table.insert(1, "split", ["train", "train", "train", "test"] * 4 + ["train"] * 2)
    table.to_csv(path)
    app.open(path)
    app.next()
    return app.pane(ClassesPane)


def counts(app):
    return app.session.study.dataset.class_counts


def test_rename_merge_and_leave_out_with_undo(app, classes):
    table, history = classes.choices.table, [counts(app)]
    edit_cell(app, table, 0, 0, "healthy")
    history.append(counts(app))
    select(table, [0, 1])
    app.press(classes.choices.merge)
    history.append(counts(app))
    assert history[1:] == [{"healthy": 6, "stroma": 4, "tumour": 8}, {"healthy": 10, "tumour": 8}]
    tick(app, table, 1, False)
    assert classes.problem.isVisible() and not app.window.next.isEnabled()
    for earlier in reversed(history):
        app.press(classes.choices.undo)
        assert counts(app) == earlier
    app.press(classes.choices.redo)
    assert counts(app) == history[1]


def test_a_renamed_class_stays_left_out(app, classes):
    tick(app, classes.choices.table, 1, False)
    edit_cell(app, classes.choices.table, 1, 0, "other")
    assert counts(app) == {"normal": 6, "tumour": 8}


def test_a_typed_label_is_not_caught_by_an_earlier_renaming(app, classes):
    app.session.study.rename_classes({"stroma": "normal"})
    app.turn_to(classes.samples)
    select(classes.samples.table, [6, 7, 8])
    type_in(app, classes.samples.label, "stroma")
    assert counts(app) == {"normal": 10, "stroma": 3, "tumour": 5}


def test_the_patient_grouping_is_shown_and_can_be_undone(app, classes):
    assert classes.choices.grouping.text().startswith("9 patients, 9 with more than one")
    app.press(classes.choices.see_groups)
    assert cells(classes.samples.table, "Patient")[:4] == ["P0", "P0", "P1", "P1"]
    select(classes.samples.table, [0])
    app.press(classes.samples.leave_out_patients)
    assert app.session.study.spec.left_out_samples == ("S000", "S009")
    app.press(classes.choices.ungroup)
    assert len(set(app.session.study.dataset.patients)) == 16


def test_a_split_column_sets_the_validation_and_gives_it_back(app, classes):
    app.press(classes.choices.ungroup)
    app.pick(classes.choices.split, "split")
    assert app.session.runs.recipe.validation.scheme == "study-split"
    app.press(classes.choices.undo)
    assert app.session.runs.recipe.validation.scheme == "k-fold"


def test_pasting_follows_names_and_refuses_a_short_list(app, classes):
    app.turn_to(classes.samples)
    clipboard().setText("sample\tgroup\nS017\tnormal\nS000\ttumour\n")
    app.press(classes.samples.paste)
    labels = cells(classes.samples.table, "Class")
    assert (labels[0], labels[17]) == ("tumour", "normal")
    clipboard().setText("a\nb\nc")
    app.press(classes.samples.paste)
    assert "3 labels for 18 rows" in classes.samples.problem.label.text()
    assert cells(classes.samples.table, "Class") == labels


@given(st.text('ab\t\n\r"\0 ', max_size=12))
def test_any_paste_gives_labels_for_known_samples_or_a_reason(text):
    try:
        labels = pasted_labels(text, ["a", "b"], ["a", "b"])
    except InputError as error:
        assert "clipboard" in str(error) or "no sample" in str(error)
    else:
        assert labels and set(labels) <= {"a", "b"}


@pytest.mark.parametrize(
    ("sizes", "genes", "change", "trains"),
    [
        ((8, 8), 20, lambda table: table.assign(**{"class": "one"}), False),
        ((2, 2), 20, lambda table: table, False),
        ((8, 8), 20, lambda table: table.assign(**{"class": [f"c{n}" for n in range(16)]}), False),
        ((8, 8), 20, lambda table: table.assign(**dict.fromkeys(table.columns[1:], 5.5)), False),
        ((8, 8), 1, lambda table: table, True),
        ((8, 8), 20, lambda table: table.assign(g0003=float("inf")).rename(index={"S001": "S000"}), True),
    ],
    ids=["one class", "2 v 2", "a class per sample", "constant", "one gene", "infinities and repeated names"],
)
def test_a_degenerate_study_gets_an_answer_or_a_reason(app, tmp_path, sizes, genes, change, trains):
    path = write_csv(simulate(sizes, genes=genes), tmp_path / "odd.csv")
    change(pd.read_csv(path, index_col=0)).to_csv(path)
    app.open(path)
    app.next()
    if trains:
        app.session.runs.choose(replace(app.session.runs.recipe, permutations=0))
        app.next(2)
        assert app.session.runs.shown.run.result.panel
    else:
        assert "odd.csv" in app.pane(ClassesPane).problem.label.text() and not app.window.next.isEnabled()
