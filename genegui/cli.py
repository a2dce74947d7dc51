"""The entry point: opens the window, or runs a command. Each path imports only what it needs."""

import argparse
import atexit
import gc
import io
import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from genegui import __version__
from genegui.errors import InputError

_COMMANDS = ("inspect", "run", "predict")


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A Windows pipe cannot hold every class name.
    try:
        return _command(arguments) if arguments and arguments[0] in _COMMANDS else _window(arguments)
    except InputError as error:
        print(f"genegui: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("genegui: Ran out of memory. Close other programs, or try --jobs 1.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _window(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="genegui",
        description="Find the few genes that tell your groups apart. With no command, opens the window.",
        epilog="Commands: inspect, run, predict. For their options: genegui COMMAND --help",
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a project, or files to load")
    parser.add_argument("--self-test", action="store_true", help="check this installation, without a display")
    parser.add_argument("--version", action="version", version=f"GeneGUI {__version__}")
    options = parser.parse_args(arguments)
    if options.self_test:
        from genegui.ui.self_test import run_self_test

        return run_self_test()
    from genegui.ui.app import run_window

    return run_window(options.files)


def _command(arguments: Sequence[str]) -> int:
    # Walking the libraries' objects for cycles, as they load and again on exit, would be a fifth of a short run.
    gc.set_threshold(*gc.get_threshold()[:2], 1000)
    atexit.register(gc.freeze)
    from genegui import commands

    name = arguments[0]
    parser = argparse.ArgumentParser(prog=f"genegui {name}", description=getattr(commands, name).__doc__)
    if name == "predict":
        parser.add_argument("project", type=Path, metavar="PROJECT", help="a .genegui file with a result")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="matrix, sample sheets and annotations")
    _add_reading(parser)
    if name != "predict":
        _add_study(parser)
    if name == "inspect":
        parser.add_argument("--json", action="store_true", help="print JSON")
        parser.add_argument("--matrix", type=Path, metavar="OUT.csv", help="write the values as read")
    else:
        parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder for the results")
        parser.add_argument("--no-report", action="store_true", help="skip the PDF")
        parser.add_argument("--page", choices=["A4", "Letter"], default="A4", help="the PDF's paper size")
    if name == "run":
        _add_method(parser)
    options = parser.parse_intermixed_args(arguments[1:])
    if bool(options.files) == getattr(options, "example", False):
        parser.error("give one or more files" + ", or --example alone" * (name != "predict"))
    getattr(commands, name)(options)
    return 0


def _add_reading(parser: argparse.ArgumentParser) -> None:
    from genegui.data.spec import Orientation, Scale

    group = parser.add_argument_group("reading; each is worked out unless given")
    group.add_argument("--class-column", metavar="C")
    group.add_argument("--orientation", choices=get_args(Orientation))
    group.add_argument("--header-row", type=_positive, metavar="N", help="counted from 1")
    group.add_argument("--id-column", metavar="C")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook")
    group.add_argument("--platform", metavar="GPL", help="of a GEO family file")
    group.add_argument("--scale", choices=get_args(Scale))


def _add_study(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("study")
    group.add_argument("--example", action="store_true", help="use the bundled study")
    group.add_argument("--recipe", type=Path, metavar="FILE", help="a saved recipe or project; options override it")
    group.add_argument("--positive-class", metavar="NAME")
    group.add_argument("--patient-column", metavar="C", help='"" for none')
    group.add_argument("--batch-column", metavar="C", help='"" for none')
    group.add_argument("--split-column", metavar="C", help="validate on the study's own train/test split")
    group.add_argument("--no-log", dest="take_logs", action="store_const", const=False, help="keep values as read")
    group.add_argument("--keep-control-probes", action="store_const", const=True)


def _add_method(parser: argparse.ArgumentParser) -> None:
    from genegui.analysis.presets import EXTRAS, PRESETS, SCHEMES
    from genegui.analysis.recipe import FOLDS, GENES, PERMUTATIONS, REPEATS, SEED, TEST_SHARE
    from genegui.commands.choices import CATALOGUES

    group = parser.add_argument_group("method")
    group.add_argument("--method", choices=list(PRESETS), help="a preset that the other options override")
    for kind, catalogue in CATALOGUES.items():
        help = f"{', '.join(catalogue)}; with --method compare, repeat it for several"
        group.add_argument(f"--{kind}", action="append", choices=list(catalogue), metavar=kind[0].upper(), help=help)
    group.add_argument(
        "--set", action="append", default=[], metavar="KIND.KEY=VALUE", help="a setting, such as classifier.kernel=puk"
    )
    group.add_argument("--oversample-first", action=argparse.BooleanOptionalAction, help="before selecting genes")
    group.add_argument("--panel-only", action="store_const", const=True, help="a model that needs no other gene")
    group.add_argument("--validation", dest="scheme", choices=list(SCHEMES))
    for setting in (GENES, FOLDS, REPEATS, TEST_SHARE, PERMUTATIONS, SEED):
        option = "--" + setting.key.replace("_", "-")
        group.add_argument(option, type=type(setting.default), metavar="N", help=setting.help)
    group.add_argument("--extra", action="append", choices=list(EXTRAS), help="a further experiment; may be repeated")
    group.add_argument("--jobs", type=_positive, metavar="N", help="cores to use; all by default")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)
