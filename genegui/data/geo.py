"""Fetches a study from GEO by its accession, into a cache that holds only files that have been read whole."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from genegui.data.loading import MatrixNeeded, read_study
from genegui.data.readers.documents import open_documents
from genegui.data.study import Study
from genegui.data.vocabulary import listed
from genegui.errors import InputError
from genegui.progress import Progress, part, silent

_ACCESSION = re.compile(r"(?:https?://\S*[=/])?(GSE|GDS) ?0*([1-9]\d{0,8})/?", re.IGNORECASE)


@dataclass(frozen=True)
class Servers:
    files: str
    web: str


NCBI = Servers(files="https://ftp.ncbi.nlm.nih.gov/geo/", web="https://www.ncbi.nlm.nih.gov/geo/")


class PlatformChoice(InputError):
    """The series was measured on several platforms. Fetch it again with one of `platforms`."""

    def __init__(self, accession: str, platforms: tuple[str, ...]) -> None:
        super().__init__(f"{accession} has samples on the platforms {listed(platforms, 20)}. Choose one.")
        self.platforms = platforms


def cache_folder() -> Path:
    return platformdirs.user_cache_path("GeneGUI", appauthor=False) / "geo"


def fetch(
    accession: str,
    progress: Progress = silent,
    *,
    platform: str | None = None,
    servers: Servers | None = None,
    cache: Path | None = None,
) -> list[Path]:
    """The files for `read_study`: the study, then its annotation or its counts if GEO has them.

    A sequencing series without counts comes back alone, and `read_study` then asks for them.
    """
    match = _ACCESSION.fullmatch(accession.strip())
    if match is None:
        raise InputError(
            f"“{accession.strip()[:60]}” is not the accession of a GEO series or data set. Type one such as "
            "GSE14520 or GDS507."
        )
    accession = match[1].upper() + match[2]
    client = _Client(servers or NCBI, cache or cache_folder())
    try:
        path, study = client.study(accession, platform and platform.upper(), part(progress, 0, 0.7))
        rest = part(progress, 0.7, 1)
        if not study.genes:
            return [path, *client.counts(accession, study, rest)]
        return [path, *client.annotation(study, rest)]
    except OSError as error:
        raise InputError(
            f"{accession} could not be saved in {client.cache} ({error.strerror or error}). Free some disk "
            "space, or check that you may write there."
        ) from None


def _folder(kind: str, accession: str) -> str:
    return f"{kind}/{re.sub(r'[0-9]{1,3}$', 'nnn', accession)}/{accession}"


def _mentions(path: Path, accession: str) -> bool:
    with ExitStack() as stack, open_documents(path, stack)[0].lines() as lines:
        return any(re.search(rf"\b{accession}\b", line) for line in lines.peek(100))


@dataclass(frozen=True)
class _Client:
    servers: Servers
    cache: Path

    def study(self, accession: str, platform: str | None, progress: Progress) -> tuple[Path, Study]:
        if accession.startswith("GDS"):
            folder, name = f"{_folder('datasets', accession)}/soft/", f"{accession}.soft.gz"
        else:
            folder = f"{_folder('series', accession)}/matrix/"
            name = self._matrix_name(accession, folder, platform, progress)

        def is_right(path: Path, study: Study) -> bool:
            return study.sources[0].format.startswith("GEO") and _mentions(path, accession)

        return self._file(self.servers.files + folder + name, name, is_right, progress)

    def _matrix_name(self, accession: str, folder: str, platform: str | None, progress: Progress) -> str:
        only, chosen = (f"{accession}{suffix}_series_matrix.txt.gz" for suffix in ("", f"-{platform}"))
        for name in (only, chosen):
            if (self.cache / name).is_file():
                return name
        address = self.servers.files + folder
        with (
            self._downloaded(address, only, part(progress, 0, 0)) as listing,
            listing.open(encoding="latin-1") as file,
        ):
            page = file.read(1_000_000)
        platforms = tuple(dict.fromkeys(re.findall(rf"{accession}-(GPL\d+)_series_matrix\.txt\.gz", page)))
        if not platforms:
            return only
        if platform not in platforms and len(platforms) > 1:
            raise PlatformChoice(accession, platforms)
        return f"{accession}-{platform if platform in platforms else platforms[0]}_series_matrix.txt.gz"

    def annotation(self, study: Study, progress: Progress) -> list[Path]:
        platform = study.reading.layout.platform or ""
        if not re.fullmatch(r"GPL\d+", platform):
            return []
        choices = {
            f"{platform}.annot.gz": f"{self.servers.files}{_folder('platforms', platform)}/annot/{platform}.annot.gz",
            f"{platform}.soft": f"{self.servers.web}query/acc.cgi?targ=self&acc={platform}&form=text&view=data",
        }

        def is_right(path: Path, found: Study) -> bool:
            return found.sources[0].format == "GEO platform" and _mentions(path, platform)

        for name in sorted(choices, key=lambda name: not (self.cache / name).is_file()):
            try:
                return [self._file(choices[name], name, is_right, progress)[0]]
            except InputError:
                continue  # The study can be analysed without symbols, and reading it says how to add them.
        return []

    def counts(self, accession: str, series: Study, progress: Progress) -> list[Path]:
        name = f"{accession}_raw_counts_GRCh38.p13_NCBI.tsv.gz"
        address = f"{self.servers.web}download/?type=rnaseq_counts&acc={accession}&format=file&file={name}"

        def is_right(_: Path, found: Study) -> bool:
            return bool(found.genes) and not set(found.samples).isdisjoint(series.samples)

        try:
            return [self._file(address, name, is_right, progress)[0]]
        except InputError:
            return []

    def _file(
        self, address: str, name: str, is_right: Callable[[Path, Study], bool], progress: Progress
    ) -> tuple[Path, Study]:
        def checked(path: Path) -> Study | None:
            try:
                study = read_study([path], progress=part(progress, 0.8, 1))
            except MatrixNeeded as needed:
                study = needed.study
            return study if is_right(path, study) else None

        cached = self.cache / name
        if cached.is_file():
            try:
                if study := checked(cached):
                    return cached, study
            except InputError:
                pass  # Damaged since it was saved.
            cached.unlink()
        with self._downloaded(address, name, part(progress, 0, 0.8)) as path:
            try:
                study = checked(path)
            except InputError as error:
                raise _failure(name, f"what arrived cannot be read ({str(error).split('. ')[0]})", address) from None
            if study is None:
                raise _failure(name, "GEO sent another file in its place", address)
            return path.replace(cached), study

    @contextmanager
    def _downloaded(self, address: str, name: str, progress: Progress) -> Iterator[Path]:
        from genegui.data.download import DownloadError, download  # requests is slow to import.

        self.cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.cache, prefix="partial-", ignore_cleanup_errors=True) as folder:
            path = Path(folder) / name
            try:
                download(address, path, progress, f"Downloading {name}")
            except DownloadError as error:
                if error.status == 404:
                    raise InputError(
                        f"{name} was not found: {error}. Check the accession; the study may still be private."
                    ) from None
                raise _failure(name, str(error), address) from None
            yield path


def _failure(name: str, reason: str, address: str) -> InputError:
    return InputError(
        f"{name} could not be downloaded: {reason}. Try again later, or download it in your browser from "
        f"{address} and open the file here."
    )
