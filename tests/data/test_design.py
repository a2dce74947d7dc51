import numpy as np
import pytest

from genegui.data.classes import default_positive, suggest_merges
from genegui.data.design import build_dataset, design_study
from genegui.data.spec import NO_COLUMN, StudySpec
from genegui.errors import InputError
from tests.data.helpers import noted, study_of, table

NAMES = [f"S{k}" for k in range(12)]
TWO = ["a", "b"] * 6


def numbered(pattern, **sizes):
    pairs = [(pattern.format(label=label, k=k + 1), label) for label, size in sizes.items() for k in range(size)]
    return [name for name, _ in pairs], [label for _, label in pairs]


@pytest.mark.parametrize(
    ("names", "classes", "patients"),
    [
        (*numbered("{label}{k}", T=9, N=6), 9),
        (*numbered("P{k:02}_{label}", tumour=9, normal=2 + 1), 9),
        (*numbered("{label} tissue LCS-{k}", pre=5, post=5, late=5), 5),
        (*numbered("TCGA-AB-000{k}-{label}A", **{"01": 5, "11": 3}), 5),
        ([f"{c}{k}_rep{r}" for c, ks in (("a", "123"), ("b", "456")) for k in ks for r in "12"], "aaaaaabbbbbb", 6),
        ([f"P{k // 2}{'AB'[k % 2]}" for k in range(12)], "aaaaaabbbbbb", 6),
        (*numbered("{label}_{k}", WT=3, KO=3, X=3), 9),
        (*numbered("{label}_rep{k}", WT=4, KO=4), 8),
        (*numbered("{label}-C{k}", **{"BCR-ABL": 5, "E2A-PBX1": 12, "Hyperdip>50": 20, "MLL": 9}), 46),
        (*numbered("day{label}_{k}", **{"1": 3, "2": 3, "3": 3}), 9),
        ([f"P{k // 3}_rep{k % 3}" for k in range(12)], "aaaaaabbbbbb", 4),
        (*numbered("{label}_{k}", ctrl=3, mock=4, day1=3, day2=5), 15),
        (NAMES, TWO, 12),
    ],
)
def test_patients_are_grouped_by_their_names(names, classes, patients):
    study = study_of(names, classes)
    assert len(set(build_dataset(study, StudySpec()).patients)) == patients
    assert len(set(build_dataset(study, StudySpec(patient_column=NO_COLUMN)).patients)) == len(names)


def test_a_patient_column_is_believed_over_names():
    names, classes = numbered("{label}{k}", T=6, N=6)
    assert design_study(study_of(names, classes, Donor_ID=NAMES), StudySpec()).patient_column is None
    stated = ["001", "1", "x", "", "", "y"] * 2
    dataset = build_dataset(study_of(names, classes, Donor_ID=stated), StudySpec())
    assert dataset.patients.tolist() == [0, 1, 2, 3, 4, 5, 0, 1, 2, 6, 7, 5]
    assert noted(dataset, "8 patients, 4 with more than one")


@pytest.mark.parametrize(("name", "found"), [("case_id", True), ("Case Submitter ID", True), ("case", False)])
def test_a_case_id_names_a_patient(name, found):
    study = study_of(NAMES, TWO, **{name: [f"c{k // 2}" for k in range(12)]})
    assert (design_study(study, StudySpec()).patient_column == name) == found


def test_a_class_from_one_patient_cannot_be_tested():
    study = study_of(NAMES, "aaaabbbbcccc", patient=list("123456789999"))
    assert build_dataset(study, StudySpec()).classes == ("a", "b")


def test_the_likeliest_column_is_the_class():
    columns = {"sex": "FM" * 6, "batch": "111222111222", "split": ["train", "test"] * 6, "age": map(str, range(12))}
    design = design_study(study_of(NAMES, None, **columns, colour="rgb" * 4, diagnosis=TWO), StudySpec())
    assert design.class_columns[:2] == ("diagnosis", "colour")
    assert (design.class_column, design.batch_column, design.split_column) == ("diagnosis", "batch", None)
    assert design.split_columns == ("split",)
    assert "no classes were found" in design_study(study_of(NAMES, None, **columns), StudySpec()).problem


def test_column_names_match_exactly_then_loosely():
    study = study_of(NAMES, TWO, **{"Class": "xyz" * 4, "disease state": "ppq" * 4})
    for wanted, found in (("Class", "Class"), ("CLASS", "class"), ("disease.state:ch1", "disease state")):
        assert design_study(study, StudySpec(class_column=wanted)).class_column == found
    for role in ("class", "patient", "batch", "split"):
        with pytest.raises(InputError, match=f"no column “nope” to use as the {role}.*“disease state”"):
            build_dataset(study, StudySpec(**{f"{role}_column": "nope"}))


def test_edits_apply_in_order_and_are_noted():
    spec = StudySpec(
        labels=(("S0", "B"), ("S1", "")),
        class_names=(("B", "b"), ("c", "a")),
        left_out_classes=("d",),
        left_out_samples=("S2",),
        positive_class="c",
    )
    study = study_of(NAMES, "aaaabbBccdde")
    design, dataset = design_study(study, spec), build_dataset(study, spec)
    assert design.class_counts == {"a": 4, "b": 4, "d": 2, "e": 1}
    assert dataset.samples == ("S0", "S3", "S4", "S5", "S6", "S7", "S8")
    assert dataset.y.tolist() == [1, 0, 1, 1, 1, 0, 0]
    assert (design.left_out[1], design.left_out[11], dataset.positive) == (
        "no class",
        "its class has under three samples",
        0,
    )
    assert noted(dataset, "You set the class of 2 samples")
    assert noted(dataset, "under three samples, too few to learn from and test: “e”")


def test_labels_can_be_typed_for_a_study_that_has_none():
    spec = StudySpec(labels=tuple(zip(NAMES, TWO, strict=True)))
    assert build_dataset(study_of(NAMES, None), spec).class_counts == {"a": 6, "b": 6}


def test_a_split_never_trains_on_a_test_patient():
    study = study_of(NAMES, TWO, use=["Train"] * 9 + ["", "test", "Test"], patient=[*"abcdefghij", "a", "k"])
    assert build_dataset(study, StudySpec()).held_out is None
    dataset = build_dataset(study, StudySpec(split_column="use"))
    assert dataset.samples == (*NAMES[1:9], "S10", "S11")
    assert dataset.held_out.tolist() == [False] * 8 + [True] * 2
    for sides, message in (("01" * 6, "holds “0” and “1”"), (["train"] * 12, "needs both")):
        assert message in design_study(study_of(NAMES, TWO, use=sides), StudySpec(split_column="use")).problem


@pytest.mark.parametrize(
    ("counts", "positive"),
    [
        ({"normal": 3, "tumor": 9}, "tumor"),
        ({"Non-Tumor Tissue": 3, "Tumor Tissue": 9}, "Tumor Tissue"),
        ({"Control": 3, "Vemurafenib": 9}, "Vemurafenib"),
        ({"0": 3, "1": 9}, "1"),
        ({"ALL": 9, "AML": 3}, "AML"),
    ],
)
def test_default_positive_class(counts, positive):
    assert default_positive(counts) == positive


@pytest.mark.parametrize(
    ("common", "rare", "alike"),
    [
        ("tumor", "Tumour", True),
        ("tumor", "tumr", True),
        ("normal", "nromal", True),
        ("Luminal A", "luminal_a", True),
        ("Luminal A", "Luminal B", False),
        ("ER+", "ER-", False),
        ("treated", "untreated", False),
        ("stage 1", "stage 2", False),
        ("Group II-ii", "Group III-i", False),
        ("ALL", "AML", False),
    ],
)
def test_merges_are_suggested_for_misspellings_only(common, rare, alike):
    assert suggest_merges({common: 20, rare: 1}) == (((rare, common),) if alike else ())


def degenerate(classes, cell=lambda i, j: i * j + i + 0.5, genes=3, names=NAMES):
    rows = ([names[i], label, *(cell(i, j) for j in range(genes))] for i, label in enumerate(classes))
    return table([["sample", "class", *(f"g{j}" for j in range(genes))], *rows])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (degenerate("aaaaaa"), "has 1 class: “a” .6."),
        (degenerate("aabb"), "at least three samples"),
        (degenerate("abcdefgh"), "has 8 classes"),
        (degenerate(TWO, lambda i, j: j + 0.5), "every gene has the same value"),
        (degenerate(TWO, lambda i, j: ""), "table0.csv.*no values"),
    ],
)
def test_degenerate_studies_get_a_reason(read, text, reason):
    with pytest.raises(InputError, match=reason):
        build_dataset(read(text), StudySpec())


def test_degenerate_studies_get_an_answer(read):
    def dataset(*arguments, **keywords):
        return build_dataset(read(degenerate(TWO, *arguments, **keywords)), StudySpec())

    assert dataset(genes=1).values().shape == (12, 1)
    empty = dataset(lambda i, j: "" if i == 4 else i + 0.5)
    assert "S4" not in empty.samples
    assert noted(empty, "(no values): “S4”")
    assert noted(dataset(lambda i, j: 0 if i == 4 else i + j, genes=60), "(no reads): “S4”")
    infinite = dataset(lambda i, j: {(0, 0): "Inf", (1, 1): "-inf", (2, 2): "1e999"}.get((i, j), i + 0.5))
    assert np.isnan(infinite.values()).sum() == 3
    assert noted(infinite, "3 infinite values")
    repeated = dataset(names=["S0", "S1", "S0", *NAMES[3:]])
    assert repeated.samples[:3] == ("S0", "S1", "S0 (2)")
    assert repeated.patients[0] == repeated.patients[2]
