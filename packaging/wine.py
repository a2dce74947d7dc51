"""Run Windows programs on Linux, in a prefix and on a screen of their own."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DEBIAN_PACKAGES = {"wine": "wine wine64", "Xvfb": "xvfb", "objdump": "binutils"}


class Wine:
    def __init__(self, folder: Path, display: str) -> None:
        self.drive = folder / "prefix" / "drive_c"
        # Wine links a prefix's Documents and Desktop to the home folder, so it gets one of its own.
        (folder / "home").mkdir(parents=True, exist_ok=True)
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b;winedbg.exe,winemenubuilder.exe=d",
        }

    def start(self, *command: str | Path, **variables: str) -> subprocess.Popen[str]:
        # Windows' Python cannot use a Linux terminal or file as its standard streams, but it can use a pipe.
        return subprocess.Popen(
            ["wine", *command],
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    def run(self, *command: str | Path, **variables: str) -> None:
        with self.start(*command, **variables) as process:
            for line in process.stdout:
                print(line, end="", flush=True)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)

    def wait(self) -> None:
        """Until every program of this prefix has ended."""
        subprocess.run(["wineserver", "--wait"], env=self.environment, check=True)


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


@contextmanager
def fresh_wine(folder: Path, stand_ins: Path) -> Iterator[Wine]:
    """An empty Windows 10, given the system libraries that Wine 8 lacks."""
    shutil.rmtree(folder, ignore_errors=True)
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        wine = Wine(folder, f":{screen.stdout.readline().strip()}")
        try:
            wine.run("wineboot", "--init")
            wine.run("winecfg", "-v", "win10")
            wine.wait()
            for library in stand_ins.glob("*.dll"):
                target = wine.drive / "windows" / "system32" / library.name
                target.unlink(missing_ok=True)
                shutil.copy(library, target)
            yield wine
        finally:
            subprocess.run(["wineserver", "--kill"], env=wine.environment)
            screen.terminate()


def fetch_python(folder: Path, version: str) -> None:
    _fetch(folder, f"python={version}")
    for for_linux in ("lib", "bin"):
        shutil.rmtree(folder / for_linux, ignore_errors=True)
    (folder / "DLLs" / "_wmi.pyd").unlink()  # Its query crashes Wine 8, and Python does without it.


def make_stand_ins(folder: Path, python: Path) -> None:
    """Windows has these, so they never ship: NumPy's C runtime, Qt's ICU, and the Excel reader's random numbers."""
    _fetch(folder / "icu", "--no-deps", "icu=78")
    for library in (python / "ucrtbase.dll", *(folder / f"icu/Library/bin/icu{part}78.dll" for part in ("uc", "dt"))):
        shutil.copy(library, folder)
    listing = subprocess.check_output(["objdump", "-p", folder / "icuuc78.dll"], text=True)
    names = sorted(set(re.findall(r"\b((?:ucnv|UCNV)_\w+)_78\n", listing)))
    _forward(folder, "icuuc", {name: f"icuuc78.{name}_78" for name in names})
    _forward(folder, "bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})


def _forward(folder: Path, name: str, functions: dict[str, str]) -> None:
    """Make a DLL that only passes calls on."""
    exports = "".join(f"{function} = {target}\n" for function, target in functions.items())
    (folder / f"{name}.def").write_text(f"LIBRARY {name}.dll\nEXPORTS\n{exports}")
    link = ["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", f"{name}.dll", f"{name}.def"]
    subprocess.run(link, cwd=folder, check=True)


def require(programs: dict[str, str]) -> None:
    """`programs` maps each to the Debian packages that hold it."""
    if missing := [packages for program, packages in programs.items() if not shutil.which(program)]:
        sys.exit(f"First run: sudo apt-get install {' '.join(missing)}")


def _fetch(folder: Path, *packages: str) -> None:
    options = ["--yes", "--quiet", "--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    subprocess.run(["micromamba", "create", "--prefix", folder, *options, *packages], check=True)
