"""What the names of columns and classes say about them."""

import re
from collections.abc import Iterable, Sequence

PATIENT_WORDS = "patient subject individual donor participant person animal mouse pair"
BATCH_WORDS = "batch"
SPLIT_WORDS = "split partition"
CLASS_WORDS = (
    "class label group condition diagnosis phenotype disease subtype cancer tumor tumour outcome response "
    "responder genotype treatment status tissue type target category relapse recurrence"
)
"""The likeliest name of a class column comes first."""
NUISANCE_WORDS = (
    "age sex gender date plate lane run replicate rep site center centre ethnicity race file files filename "
    "weight height bmi rin purity library libsize flowcell well platform fold cohort dataset"
)
_OTHER_SAMPLE_WORDS = (
    "sample stage grade dose time timepoint survival os pfs dfs rfs event censored smoking smoker dead death "
    "metastasis histology followup labels classes groups"
)
_GENE_WORDS = (
    "gene geneid genename genes probe probeset probeid entrez entrezid entrezgene ensembl refseq hugo hgnc "
    "symbol accession identifier transcript feature description chr chrom chromosome start end stop strand "
    "length width position locus biotype unigene uniprot gi gid gweight basemean logfc foldchange pvalue "
    "gc pval padj fdr qvalue"
)
_QUALIFYING_WORDS = (
    "id ids no nr num number code name names identifier barcode at of in is to last the years year yrs "
    "months days weeks kg cm mg overall free vital state clinical cell size score index ref bp effective "
    "eff exon exonic ncbi stable version title official mean content percent total true"
)

_DIGIT = re.compile(r"\d")

TRAIN_LABELS = frozenset({"train", "training", "training set", "discovery", "learning"})
TEST_LABELS = frozenset(
    {"test", "testing", "test set", "validation", "valid", "holdout", "hold out", "held out", "independent"}
)


def words(name: str) -> list[str]:
    """The words and numbers in a name, in lower case: `PatientID_2` has three."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).lower())


class Names:
    """Recognises names made of at least one key word and otherwise only of qualifying words."""

    def __init__(self, key_words: str, qualifying: str = _QUALIFYING_WORDS, *, qualified_keys: str = "") -> None:
        """`qualified_keys` count only beside another word: "case ID" names a patient, but "case" may be a class."""
        self._keys, self._qualified_keys = frozenset(key_words.split()), frozenset(qualified_keys.split())
        self._allowed = self._keys | self._qualified_keys | frozenset(qualifying.split())
        self._starts = frozenset(
            spell(word[:2]) for word in self._allowed for spell in (str.lower, str.upper, str.title)
        )

    def __contains__(self, name: str) -> bool:
        if name[:2] not in self._starts or name[-1].isdigit() or _DIGIT.search(name):  # Quickly passes over most genes.
            return False
        found = words(name)
        qualified = len(found) > 1 and not self._qualified_keys.isdisjoint(found)
        return self._allowed.issuperset(found) and (qualified or not self._keys.isdisjoint(found))


_ID_WORDS = "id no nr num number code name identifier barcode"
PATIENT_NAMES = Names(
    f"{PATIENT_WORDS} patientid subjectid donorid caseid usubjid",
    f"{_ID_WORDS} bcr submitter",
    qualified_keys="case pt",
)
BATCH_NAMES = Names(BATCH_WORDS, f"{_ID_WORDS} sequencing processing scan lot")
HANDLING_NAMES = Names(
    f"{BATCH_WORDS} plate run lane flowcell chip slide date site center centre lab laboratory hospital institution "
    "study dataset platform instrument operator",
    f"{_ID_WORDS} sequencing processing scan lot source collection extraction hybridization hybridisation model",
)
"""Columns that say how or where a sample was measured."""
SPLIT_NAMES = Names(SPLIT_WORDS, "data train test")
SAMPLE_FIELDS = Names(
    f"{PATIENT_WORDS} {BATCH_WORDS} {SPLIT_WORDS} {CLASS_WORDS} {NUISANCE_WORDS} {_OTHER_SAMPLE_WORDS} "
    "patientid subjectid donorid caseid sampleid"
)
GENE_FIELDS = Names(_GENE_WORDS)
_ID_ENDINGS = frozenset(
    f"{_ID_WORDS} ids names index sample samples sampleid gene genes geneid probe probeset ref symbol "
    "accession patient subject feature".split()
)
ID_NAMES = Names("id ids name names index unnamed row rownames sampleid samples")


def is_field(name: str) -> bool:
    """Whether a row or column of this name describes samples or genes rather than holding expression."""
    return name in SAMPLE_FIELDS or name in GENE_FIELDS or name in ID_NAMES


def names_ids(name: str) -> bool:
    """Whether a column's name says that it holds IDs."""
    found = words(name)
    if found[:1] == ["unnamed"]:
        return True
    plain = name.isupper() and len(found) == 1 and found[0] not in ("id", "gene", "sample", "name", "probe")
    return bool(found) and not plain and not any(map(str.isdigit, found)) and found[-1] in _ID_ENDINGS


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """The name that matches exactly, else ignoring case, else as R spells it (`disease.state:ch1`)."""

    def as_r(name: str) -> list[str]:
        return re.split(r"[\s._]+", re.sub(r"[:_.]ch1$", "", name.strip().casefold()))

    names = list(names)
    for form in (str, str.casefold, as_r):
        if matches := [name for name in names if form(name) == form(wanted)]:
            return matches[0]
    return None


def listed(names: Sequence[str], limit: int = 6) -> str:
    """Names for a message: `“a”, “b” and 3 more`."""
    shown = [f"“{name if len(name) <= 60 else name[:59] + '…'}”" for name in names[:limit]]
    if len(names) > limit:
        shown.append(f"{len(names) - limit:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)


def counted(number: int, noun: str) -> str:
    """`1 gene`, `7,129 genes`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
