"""The folder build for Windows, macOS and Linux. build.py runs it, with the project installed from a wheel."""

import os
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs

import genegui

sys.path.append(SPECPATH)
from icons import write_icons
from licences import write_licences

HERE, WORK = Path(SPECPATH), Path(workpath)
VERSION = genegui.__version__
SOURCE = Path(genegui.__file__).parent
MODULES = {
    ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in SOURCE.rglob("*.py")
}
# Libraries import these only for features that GeneGUI does not use.
UNUSED_MODULES = """
PIL PyInstaller _distutils_hack _sqlite3 curses numba.np.ufunc.omppool numba.np.ufunc.tbbpool
pandas.io.formats.style pandas.plotting._matplotlib pydoc_data readline setuptools sqlite3 tkinter
PySide6.QtDBus PySide6.QtNetwork PySide6.QtUiTools pyqtgraph.examples pyqtgraph.opengl
""".split()
# Windows 10 brings its own C runtime and ICU.
UNUSED_FILES = re.compile(
    r"(^|/)(api-ms-win-.*|ucrtbase|icu(uc|dt)\d*)\.dll$|^sklearn/datasets/.*/|\.(c|cpp|h|lib|pxd|pxi|pyi|pyx|tp)$"
)


def version_details(description, name):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    words = {
        "CompanyName": "GeneGUI",
        "FileDescription": description,
        "FileVersion": VERSION,
        "LegalCopyright": "MIT licence",
        "OriginalFilename": f"{name}.exe",
        "ProductName": "GeneGUI",
        "ProductVersion": VERSION,
    }
    table = info.StringTable("080904B0", [info.StringStruct(*pair) for pair in words.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x0809, 0x04B0])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def program(name, description, console):
    windows = sys.platform == "win32"
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        upx=False,
        icon=str(WORK / "icon.ico") if windows else None,
        version=version_details(description, name) if windows else None,
        codesign_identity=os.environ.get("MACOS_SIGNING_IDENTITY") or None,
        entitlements_file=str(HERE / "macos" / "entitlements.plist"),
    )


write_icons(WORK)
analysis = Analysis(
    [str(HERE / "launch.py")],
    hiddenimports=list(MODULES),  # Methods and panes are imported by name.
    excludes=UNUSED_MODULES,
    binaries=collect_dynamic_libs("xgboost"),
    datas=[
        *collect_data_files("genegui"),
        (str(HERE.parent / "LICENSE"), "."),
        *collect_data_files("imblearn", includes=["VERSION.txt"]),
        *collect_data_files("xgboost", includes=["VERSION"]),
    ],
    # numba finds its cache by a kernel's source file.
    module_collection_mode={name: "py" for name, file in MODULES.items() if b"@kernel" in file.read_bytes()},
)
binaries, datas = (
    [entry for entry in table if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
    for table in (analysis.binaries, analysis.datas)
)
write_licences(WORK / "licences", (entry[1] for entry in (*analysis.scripts, *analysis.pure, *binaries) if entry[1]))
datas += Tree(str(WORK / "licences"), "genegui/resources/licences/third-party")
archive = PYZ(analysis.pure)

if sys.platform == "win32":
    # A Windows program has a console always or never.
    programs = [program("GeneGUI", "GeneGUI", False), program("genegui-cli", "GeneGUI command line", True)]
else:
    programs = [program("genegui", "GeneGUI", sys.platform == "linux")]
folder = COLLECT(*programs, binaries, datas, name="GeneGUI", upx=False)

if sys.platform == "darwin":
    project = {"UTTypeIdentifier": "org.genegui.project", "UTTypeDescription": "GeneGUI project"}
    BUNDLE(
        folder,
        name="GeneGUI.app",
        icon=str(WORK / "icon.icns"),
        bundle_identifier="org.genegui.GeneGUI",
        version=VERSION,
        info_plist={
            "CFBundleVersion": VERSION,
            "LSMinimumSystemVersion": os.environ["MACOSX_DEPLOYMENT_TARGET"],
            "NSHighResolutionCapable": True,
            "UTExportedTypeDeclarations": [
                project
                | {
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["genegui"]},
                }
            ],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": project["UTTypeDescription"],
                    "CFBundleTypeIconFile": "icon.icns",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [project["UTTypeIdentifier"]],
                }
            ],
        },
    )
