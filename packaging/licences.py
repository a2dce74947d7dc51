"""Gather the licence of everything in a bundle, a text file for each package."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions, version
from pathlib import Path

from genegui.bundled import resource

Licence = tuple[str, list[Path]]

_NOTICES = Path(__file__).with_name("notices")  # For wheels that leave their licence out.
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_NOT_TEXT = {".py", ".pyc", ".rtf", ".docx"}
# Qt's wheels hold only its commercial licence, which is not the one in use.
_WRITTEN_HERE = {"genegui", "pyside6_essentials", "shiboken6"}
_QT_NOTICE = """Qt, PySide6 and Shiboken6 {version}
Copyright The Qt Company Ltd. and other contributors.

GeneGUI uses these libraries, unchanged, under the GNU Lesser General Public License, version 3, which follows.
They are separate files in the app's PySide6 and shiboken6 folders, and you may replace them with your own builds.

Source: https://download.qt.io/official_releases/qt/ and https://download.qt.io/official_releases/QtForPython/
Others' code within Qt: https://doc.qt.io/qt-6/licenses-used-in-qt.html
Portions of this software are copyright The FreeType Project (www.freetype.org). All rights reserved.
This software is based in part on the work of the Independent JPEG Group.
"""


def write_licences(folder: Path, sources: Iterable[str]) -> None:
    """`sources` are the files that the bundle was made from."""
    bundled = {os.path.normcase(source) for source in sources}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    qt = _QT_NOTICE.format(version=version("PySide6-Essentials"))
    _write(folder / "Qt.txt", qt, [resource("licences/LGPL-3.txt"), resource("licences/GPL-3.txt")])
    for name, files in (_python(), *_wheels(bundled), *_conda_packages(bundled), *_debian_packages(bundled)):
        if not files:
            sys.exit(f"{name} is in the bundle, but its licence was not found.")
        _write(folder / f"{name}.txt", name, files)


def _write(path: Path, heading: str, files: list[Path]) -> None:
    texts = (file.read_text(encoding="utf-8", errors="replace") for file in files)
    path.write_text(f"\n\n{'=' * 72}\n\n".join([heading, *texts]), encoding="utf-8")


def _any_in(bundled: set[str], root: Path, names: Iterable[object]) -> bool:
    return any(os.path.normcase(root / str(name)) in bundled for name in names)


def _python() -> Licence:
    folders = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    return "Python", [file for folder in folders for file in folder.glob("LICENSE*.txt")]


def _wheels(bundled: set[str]) -> Iterator[Licence]:
    for wheel in distributions():
        root, files = wheel.locate_file(""), wheel.files
        if wheel.name.lower().replace("-", "_") not in _WRITTEN_HERE and _any_in(bundled, root, files):
            texts = [file for file in files if _LICENCE_NAME.search(str(file)) and file.suffix not in _NOT_TEXT]
            found = [root / file for file in sorted(texts, key=lambda file: len(file.parts))]
            yield wheel.name, found or list(_NOTICES.glob(f"{wheel.name}.txt"))


def _conda_packages(bundled: set[str]) -> Iterator[Licence]:
    root = Path(sys.base_prefix)
    for record in root.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] != "python" and _any_in(bundled, root, package["files"]):
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            yield package["name"], [file for file in texts if file.is_file() and file.suffix.lower() not in _NOT_TEXT]


def _debian_packages(bundled: set[str]) -> Iterator[Licence]:
    if sys.platform != "linux":
        return
    # dpkg may know a library by its path under either /lib or /usr/lib.
    libraries = ["*" + file.removeprefix("/usr") for file in bundled if re.match(r"(/usr)?/lib/.*\.so", file)]
    owners = subprocess.run(["dpkg", "--search", *libraries], capture_output=True, text=True).stdout
    for name in set(re.findall(r"^([\w.+-]+):", owners, re.MULTILINE)):
        notice = Path("/usr/share/doc", name, "copyright")
        cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(encoding="utf-8"))
        yield name, [notice, *filter(Path.exists, map(Path, sorted(set(cited))))]
