"""Use the built Setup.exe as a user would, in an empty Wine prefix, and compare its results with Linux's."""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from build import ROOT, SETUP, STAND_INS
from wine import DEBIAN_PACKAGES, Wine, fresh_wine, require, windows_path

from genegui.export.project import load_project
from genegui.export.tables import write_summary

WORK = ROOT / "build" / "wine-check"
AWKWARD = "Zoë Müller 基因"
FOREST = ("--example", "--classifier", "random-forest", "--permutations", "0", "--no-report")

_PATIENCE_SECONDS = 600
_STILL_SECONDS = 4
_STUDY_WINDOW = ". GeneGUI$"
_ENTRY = r"Uninstall\\GeneGUI"


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


class Desktop:
    """The keyboard and the screen."""

    def __init__(self, wine: Wine) -> None:
        self.wine, self._pictures = wine, 0

    def tool(self, *command: str | Path) -> str:
        return subprocess.run(command, env=self.wine.environment, capture_output=True, text=True).stdout

    def until(self, holds: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not holds():
            if time.monotonic() > deadline:
                self.tool("import", "-window", "root", WORK / "stuck.png")
                sys.exit(f"FAILED: waited in vain for {what}")
            time.sleep(0.5)

    def window(self, title: str) -> None:
        """Wait for a window whose title fits the pattern, and give it the keyboard."""
        self.until(lambda: self.find(title), f"the window {title}")
        self.find(title, "windowactivate", "--sync")

    def find(self, title: str, *then: str) -> str:
        return self.tool("xdotool", "search", "--onlyvisible", "--name", title, *then)

    def settle(self) -> None:
        first_seen: dict[str, float] = {}

        def still() -> bool:
            picture = self.tool("import", "-silent", "-window", "root", "-format", "%#", "info:")
            return time.monotonic() - first_seen.setdefault(picture, time.monotonic()) > _STILL_SECONDS

        self.until(still, "the screen to be still")

    def photograph(self, name: str) -> None:
        self.settle()
        self._pictures += 1
        self.tool("import", "-silent", "-window", "root", WORK / f"{self._pictures:02}-{name}.png")

    def press(self, keys: str) -> None:
        self.tool("xdotool", "key", keys)

    def choose_file(self, keys: str, title: str, path: Path) -> None:
        def opened() -> str:
            self.press(keys)  # Again if need be: it does nothing while the app is still training.
            self.settle()
            return self.find(title)

        self.until(opened, f"the dialog {title}")
        self.window(title)
        # Pasted, because xdotool can drop letters that the keyboard lacks.
        name = "C:\\" + "\\".join(path.relative_to(self.wine.drive).parts)
        copy = ["xclip", "-selection", "clipboard"]
        subprocess.run(copy, input=name.encode(), env=self.wine.environment, stderr=subprocess.DEVNULL, check=True)
        self.settle()
        for key in ("Home", "shift+End", "ctrl+v", "Return"):
            self.press(key)
        self.until(path.exists, path.name)
        self.settle()
        self.window(_STUDY_WINDOW)


class Check:
    def __init__(self, wine: Wine, study: Path) -> None:
        self.wine, self.desktop = wine, Desktop(wine)
        self.user = next(path for path in (wine.drive / "users").iterdir() if path.name != "Public")
        self.app = self.user / "AppData/Local/Programs/GeneGUI"
        self.cache = self.user / "AppData/Local/GeneGUI/Cache"
        self.documents = wine.drive / AWKWARD
        self.documents.mkdir()
        self.study = Path(shutil.copy(study, self.documents))
        self.project = self.documents / "saved.genegui"

    def install(self) -> None:
        expect(not any(self.wine.drive.rglob("python*")), "the prefix has no Python")
        desktop, setup = self.desktop, self.wine.start(SETUP)
        desktop.window("GeneGUI Setup")
        for page in ("welcome", "folder"):
            desktop.photograph(f"setup-{page}")
            desktop.press("Return")
        desktop.until(self._shortcuts, "the Start menu entry")
        desktop.photograph("setup-finish")
        desktop.press("space")  # Untick "Open GeneGUI now".
        desktop.press("Return")
        expect(setup.wait(_PATIENCE_SECONDS) == 0 and _ENTRY in self._registry(), "Setup installs for the user")

    def use_window(self) -> None:
        desktop, app = self.desktop, self.wine.start(self.app / "GeneGUI.exe")
        desktop.window("GeneGUI")
        desktop.photograph("start")
        desktop.choose_file("ctrl+o", "^Open", self.study)
        for pane in ("load", "classes", "method"):
            desktop.photograph(pane)
            desktop.press("ctrl+Return")
        desktop.choose_file("ctrl+p", "^Save", self.documents / "report.pdf")
        desktop.photograph("review")
        desktop.choose_file("ctrl+s", "^Save", self.project)
        for keys, view in (("ctrl+4", "train"), ("F1", "manual"), ("alt+h", "help-menu"), ("a", "about")):
            desktop.press(keys)
            desktop.photograph(view)
            if view in ("manual", "about"):
                desktop.press("Escape")
                desktop.window(_STUDY_WINDOW)
        refused = self.wine.start(SETUP, "/S").wait(_PATIENCE_SECONDS)
        expect(refused and (self.app / "genegui-cli.exe").exists(), "Setup leaves an open app alone")
        desktop.press("alt+F4")
        expect(app.wait(_PATIENCE_SECONDS) == 0, "the window goes from file to PDF, and closes cleanly")
        expect(not (self.cache.parent / "Logs/genegui.log").read_bytes(), "nothing unexpected was logged")
        shutil.copy(self.documents / "report.pdf", WORK)
        run = load_project(self.project).runs[-1]
        write_summary(run.dataset, run.result, WORK / "summary.json")
        _compare(WORK, _run_on_linux("study", self.study), "the window")

    def start_again(self) -> None:
        before = self._kernels()
        # Windows merges the user's file types with the machine's; Wine 8 reads only the machine's.
        self.wine.run("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f")
        self.wine.start("start", windows_path(self.project))
        self.desktop.window(_STUDY_WINDOW)
        self.desktop.photograph("project-double-clicked")
        self.desktop.press("alt+F4")
        self.wine.wait()
        self._command("run", windows_path(self.study), "--out", windows_path(self.documents / "study"))
        expect(before and self._kernels() == before, "a second start, and the command line, compile nothing")
        _compare(self.documents / "study", WORK / "linux-study", "the command line")

    def upgrade(self) -> None:
        self._command("--self-test")
        kept = self._save_projects_inside()
        program, earlier = self.app / "genegui-cli.exe", WORK / "earlier.exe"
        earlier.hardlink_to(program)  # Tells a file that was removed first from one that was only written over.
        self.wine.run(SETUP, "/S")
        expect(not program.samefile(earlier) and all(map(Path.exists, kept)), "an upgrade replaces just the app")
        self._uninstall(kept)

    def use_awkward_folder(self) -> None:
        self.app = self.documents / "Gene GUI"
        # NSIS takes /D only without quotation marks, which Wine would put around an argument with spaces.
        self.wine.run(SETUP, "/S", *f"/D=C:\\{AWKWARD}\\{self.app.name}".split())
        self._command("--self-test", TEMP=windows_path(self.documents), TMP=windows_path(self.documents))
        on_linux = _run_on_linux("forest", *FOREST)
        for program in self.app.glob("[Gg]*.exe"):
            out, windows = self.documents / program.stem, ""
            forest = self.wine.start(program, "run", *FOREST, "--jobs", "2", "--out", windows_path(out))
            while forest.poll() is None:
                windows += self.desktop.find(".")
                time.sleep(0.5)
            expect(forest.returncode == 0 and not windows, f"{program.name} grows a forest, and opens no window")
            _compare(out, on_linux, "that forest")
        app = self.wine.start(self.app / "GeneGUI.exe", windows_path(self.project))
        self.desktop.window(_STUDY_WINDOW)
        self.desktop.photograph("awkward-folder")
        self.desktop.press("alt+F4")
        expect(app.wait(_PATIENCE_SECONDS) == 0, f"the window opens from {AWKWARD}")
        self._uninstall([])

    def _save_projects_inside(self) -> list[Path]:
        return [Path(shutil.copy(self.project, folder)) for folder in (self.app, self.app / "_internal")]

    def _uninstall(self, kept: list[Path]) -> None:
        self.wine.start(self.app / "Uninstall.exe")
        self.desktop.window("GeneGUI Uninstall")
        self.desktop.photograph("uninstall")
        self.desktop.press("Return")
        self.desktop.until(lambda: not self.cache.exists(), "the cache to go")
        self.desktop.photograph("uninstalled")
        self.desktop.press("Return")
        self.wine.wait()
        left = {*self.app.parent.glob(self.app.name), *self.app.rglob("*")}
        expect(left == {*kept, *(path.parent for path in kept)}, f"uninstalling leaves just {len(kept)} projects")
        traces = [key for key in (_ENTRY, "GeneGUI.Project") if key in self._registry()]
        expect(not traces and not self._shortcuts(), "the Start menu entry and the association are gone")

    def _command(self, *arguments: str, **variables: str) -> None:
        self.wine.run(self.app / "genegui-cli.exe", *arguments, **variables)

    def _shortcuts(self) -> list[Path]:
        return list((self.user / "AppData/Roaming").rglob("GeneGUI.lnk"))

    def _kernels(self) -> dict[Path, int]:
        return {file: file.stat().st_mtime_ns for file in self.cache.rglob("*.nb?")}

    def _registry(self) -> str:
        self.wine.wait()  # Wine writes it out on stopping.
        return (self.wine.drive.parent / "user.reg").read_text()


def _run_on_linux(name: str, *arguments: str | Path) -> Path:
    out = WORK / f"linux-{name}"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(WORK / "kernels")}
    command = [sys.executable, "-m", "genegui", "run", *arguments, "--out", out]
    subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, check=True)
    return out


def _compare(windows: Path, linux: Path, what: str) -> None:
    ours, theirs = (json.loads((folder / "summary.json").read_bytes()) for folder in (windows, linux))
    same = all(ours[key] == theirs[key] for key in ("panel", "verdict", "p_value")) and all(
        math.isclose(ours["metrics"][name][part], metric[part])
        for name, metric in theirs["metrics"].items()
        for part in ("value", "low", "high")
    )
    accuracy = ours["metrics"]["balanced_accuracy"]["value"]
    expect(
        same, f"{what} gives Linux's panel and metrics: {len(ours['panel'])} genes, {accuracy:.4f} balanced accuracy"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path, help="a matrix that holds its classes")
    study = parser.parse_args().study
    require(DEBIAN_PACKAGES | {"xdotool": "xdotool", "xclip": "xclip", "openbox": "openbox", "import": "imagemagick"})
    if not SETUP.exists():
        sys.exit("First run: python packaging/build.py --wine")
    with fresh_wine(WORK, STAND_INS) as wine:
        subprocess.Popen(["openbox"], env=wine.environment, stdout=subprocess.DEVNULL)  # Ends with the screen.
        check = Check(wine, study)
        for step in (check.install, check.use_window, check.start_again, check.upgrade, check.use_awkward_folder):
            step()
    print(f"All passed. Now look at the pictures and the report in {WORK}")


if __name__ == "__main__":
    main()
