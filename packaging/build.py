"""Build GeneGUI's installer for this system, or for Windows under Wine, into dist/. It must pass its self-test."""

import argparse
import hashlib
import os
import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
from collections.abc import Callable
from pathlib import Path

import wine

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
DIST = ROOT / "dist"
VERSION = runpy.run_path(str(ROOT / "genegui" / "__init__.py"))["__version__"]
SETUP = DIST / f"GeneGUI-{VERSION}-Setup.exe"
WINE_WORK = ROOT / "build" / "wine"
STAND_INS = WINE_WORK / "stand-ins"

_WINDOWS_PYTHON = "3.12"
_OLDEST_MACOS = "13.0"
_LARGEST_SETUP_BYTES = 120_000_000
# Any other plug-in would only drag in more of Qt, or of the desktop it was built on.
_QT_PLUGINS = ("qwindows", "qcocoa", "qxcb", "qoffscreen", "qsvg", "qsvgicon", "qjpeg", "qxdgdesktopportal")
_QT_INPUT_PLUGINS = ("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin")


def run(*command: str | Path, **variables: str) -> None:
    subprocess.run(command, env=os.environ | variables, check=True)


def build_linux(work: Path) -> Path:
    bundle = _freeze_here(work)
    _self_test(bundle / "genegui")
    archive = DIST / f"GeneGUI-{VERSION}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(bundle, bundle.name)
    return archive


def build_macos(work: Path) -> Path:
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = _OLDEST_MACOS
    processor = platform.machine()
    app = _freeze_here(work, "--python-platform", f"{processor.replace('arm64', 'aarch64')}-apple-darwin")
    app = app.with_suffix(".app")
    _self_test(app / "Contents" / "MacOS" / "genegui")
    volume, image = work / "volume", DIST / f"GeneGUI-{VERSION}-macos-{processor}.dmg"
    run("ditto", app, volume / app.name)
    (volume / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-volname", "GeneGUI", "-srcfolder", volume, "-format", "ULMO", "-ov", image)
    if identity := os.environ.get("MACOS_SIGNING_IDENTITY"):
        run("codesign", "--sign", identity, "--timestamp", image)
    if profile := os.environ.get("MACOS_NOTARY_PROFILE"):
        credentials = ("--keychain", os.environ["MACOS_KEYCHAIN"], "--keychain-profile", profile)
        run("xcrun", "notarytool", "submit", image, *credentials, "--wait")
        run("xcrun", "stapler", "staple", image)
    return image


def build_windows(work: Path) -> Path:
    bundle = _freeze_here(work)
    run(work / "environment" / "Scripts" / "python", HERE / "dll_imports.py", bundle)
    _self_test(bundle / "genegui-cli.exe")
    options = []
    if signer := os.environ.get("WINDOWS_SIGN_COMMAND"):
        for program in bundle.glob("*.exe"):
            subprocess.run(f'{signer} "{program}"', shell=True, check=True)
        options.append("-DSIGN")
    return make_setup(work, *options)


def build_under_wine(work: Path) -> Path:
    wine.require(wine.DEBIAN_PACKAGES | {"makensis": "nsis"})
    if not shutil.which("micromamba"):
        sys.exit("First put micromamba on the PATH: it fetches Python for Windows.")
    home, bundle = work / "python", work / "bundle" / "GeneGUI"
    wine.fetch_python(home, _WINDOWS_PYTHON)
    wine.make_stand_ins(STAND_INS, home)
    target = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", _WINDOWS_PYTHON)
    _install(work, *target, "--target", home / "Lib" / "site-packages")
    with wine.fresh_wine(work / "windows", STAND_INS) as windows:
        libraries = ";".join(map(wine.windows_path, (home, home / "Library" / "bin")))
        windows.run(home / "python.exe", *_freezing(work, wine.windows_path), WINEPATH=libraries)
        windows.run(home / "python.exe", *map(wine.windows_path, (HERE / "dll_imports.py", bundle)))
        windows.run(bundle / "genegui-cli.exe", "--self-test")
    return make_setup(work, "-XTarget amd64-unicode")  # 64-bit Wine alone cannot run the usual 32-bit installer.


def make_setup(work: Path, *options: str) -> Path:
    bundle, removals = work / "bundle" / "GeneGUI", work / "removals.nsh"
    contents = sorted(bundle.rglob("*"), reverse=True)  # A folder comes after what it holds.
    with removals.open("w", encoding="utf-8") as script:
        for path in contents:
            name = "\\".join(path.relative_to(bundle).parts)
            print("RMDir" if path.is_dir() else "Delete", f'"$INSTDIR\\{name}"', file=script)
    defines = {
        "VERSION": VERSION,
        "BUNDLE": bundle,
        "PICTURES": work / "freezing" / "genegui",
        "REMOVALS": removals,
        "KILOBYTES": sum(path.stat().st_size for path in contents) // 1024,
        "SETUP": SETUP,
    }
    run(
        "makensis", "-V2", *options, *(f"-D{key}={value}" for key, value in defines.items()), HERE / "windows/setup.nsi"
    )
    if SETUP.stat().st_size > _LARGEST_SETUP_BYTES:
        sys.exit(f"{SETUP.name} is over {_LARGEST_SETUP_BYTES:,} bytes. Leave more out in genegui.spec.")
    return SETUP


def _install(work: Path, *options: str | Path) -> Path:
    """Install the pinned libraries, and the project from a wheel. Returns the new environment's Python."""
    venv.create(work / "environment", with_pip=True, symlinks=os.name != "nt")
    python = work / "environment" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(python, "-m", "pip", "install", "--quiet", "uv")
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)  # setuptools would ship files since deleted.
    uv = (python, "-m", "uv", "--quiet")
    run(*uv, "build", "--python", python, "--wheel", "--out-dir", work, ROOT)
    wanted = ("--requirements", HERE / "requirements.txt", *work.glob("*.whl"))
    run(*uv, "pip", "install", "--python", python, "--no-compile-bytecode", "--only-binary", ":all:", *options, *wanted)
    _remove_unused_qt(next(work.rglob("site-packages/PySide6")))
    return python


def _remove_unused_qt(qt: Path) -> None:
    """Before freezing, so that the libraries they need stay out too."""
    unused = [*qt.glob("opengl32sw.dll"), *qt.glob("**/translations/*.qm")]
    for plugin in qt.glob("**/plugins/*/*"):
        if plugin.is_file() and plugin.stem.removeprefix("lib") not in _QT_PLUGINS + _QT_INPUT_PLUGINS:
            unused.append(plugin)
    for file in unused:
        file.unlink()


def _freezing(work: Path, spell: Callable[[Path], str] = str) -> list[str]:
    folders = ["--distpath", spell(work / "bundle"), "--workpath", spell(work / "freezing")]
    # -P keeps the checkout off the path, so that the installed wheel is what gets frozen.
    return ["-P", "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *folders, spell(HERE / "genegui.spec")]


def _freeze_here(work: Path, *options: str) -> Path:
    run(_install(work, *options), *_freezing(work))
    return work / "bundle" / "GeneGUI"


def _self_test(program: Path) -> None:
    """With nothing on the path, and no compiled kernels."""
    with tempfile.TemporaryDirectory() as empty:
        # Unless told, joblib warns that it cannot find the programs that count cores.
        run(program, "--self-test", PATH=empty, NUMBA_CACHE_DIR=empty, LOKY_MAX_CPU_COUNT="1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wine", action="store_true", help="build the Windows installer on Debian")
    if parser.parse_args().wine:
        build, work = build_under_wine, WINE_WORK
    else:
        build = {"linux": build_linux, "darwin": build_macos, "win32": build_windows}[sys.platform]
        work = ROOT / "build" / sys.platform
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    DIST.mkdir(exist_ok=True)
    product = build(work)
    digest = hashlib.sha256(product.read_bytes()).hexdigest()
    Path(f"{product}.sha256").write_text(f"{digest}  {product.name}\n", newline="\n")
    print(f"Built {product}, {product.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
