"""The study that ships with the app."""

from pathlib import Path

from genegui.bundled import resource

EXAMPLE_CREDIT = (
    "Acute leukaemia: 27 ALL and 11 AML samples from Golub et al. (1999), Science 286:531–537, "
    "as prepared in Bioconductor's multtest package (LGPL)."
)


def example_files() -> list[Path]:
    """The files to pass to `read_study`."""
    return [resource("example/leukaemia.tsv.gz")]
