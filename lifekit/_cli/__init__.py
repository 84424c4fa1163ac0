"""The `lifekit` command. Each subcommand loads what it needs only when it runs."""

import argparse
import io
import itertools
import os
import re
import sys
import warnings
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import lifekit
from lifekit._base.errors import LimitError, PatternError, quoted
from lifekit._base.limits import MAX_HISTORY_ROWS
from lifekit._io.formats.suffixes import looks_like_a_path

if TYPE_CHECKING:
    import pandas as pd

_INTERRUPTED = 130  # the shell's code for Ctrl-C
_LAB_SWITCHES = {"--solutions", "--no-start", "-h", "--help"}
# Any other option of Jupyter's takes the next word as its value.
_SWITCHES = {*_LAB_SWITCHES, "--no-browser", "--allow-root", "--debug", "--autoreload", "-y"}


def main(argv: list[str] | None = None) -> int:
    """Run a command, and return its exit code. An error is one line on standard error."""
    _reconfigure_output()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain(message)
            return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _complain(
            f"{error.strerror}: {error.filename!r}" if error.filename else error.strerror or error
        )
    except MemoryError:
        _complain("There isn't enough memory. Try fewer generations or a smaller pattern.")
    except PatternError as error:
        _complain(error)
    return 1


def _reconfigure_output(encoding: str | None = None) -> None:
    """Let no letter be an error. On Windows, a pipe or a file gets a code page that lacks most."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="replace")


def _run(argv: list[str]) -> int:
    parser = _parser()
    for_jupyter: list[str] = []
    if argv[:1] == ["lab"]:
        argv, for_jupyter = _split_off_jupyter_options(argv)
    args = parser.parse_args(argv)
    if args.command == "lab":
        from lifekit._cli.lab import lab

        if args.no_start and for_jupyter:
            parser.error(f"{for_jupyter[0]} is no option of `lab --no-start`")
        lab(args.dir, args.solutions, not args.no_start, for_jupyter)
    elif args.command == "play":
        from lifekit._cli.play import play

        play(_open(args.pattern), args.n, args.fps)
    elif args.command == "history":
        _write_history(_open(args.pattern), args.n)
    elif args.command == "progress":
        _write_marks(lifekit.exercises.progress(args.dir))
    elif args.command == "mark":
        _write_marks(lifekit.exercises.mark(args.handout, args.dir))
    elif args.command == "site":
        from lifekit._cli.site import site

        site(args.dir, args.pyodide)
    elif args.command == "doctor":
        from lifekit._cli.doctor import doctor

        return 0 if doctor() else 1
    else:
        parser.print_help()
    return 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _complain(f"{message}. See `{self.prog} --help`.")
        self.exit(2)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="lifekit", description="Conway's Game of Life on the infinite grid.")
    parser.add_argument("--version", action="version", version=f"lifekit {lifekit.__version__}")
    commands = parser.add_subparsers(dest="command", title="commands")

    def command(name: str, about: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about, epilog=epilog)

    lab = command(
        "lab",
        "copy the lessons and open them in JupyterLab",
        "Other options, such as --no-browser or --port 9000, go to JupyterLab. Put DIR first.",
    )
    _add_path(lab, "dir", "where your copies go; your own files stay", default="life-lessons")
    lab.add_argument("--solutions", action="store_true", help="add the solutions and the guide")
    lab.add_argument("--no-start", action="store_true", help="copy, and don't start JupyterLab")

    play = command("play", "play a pattern in the terminal, until Ctrl-C")
    play.add_argument("pattern", metavar="PATTERN", help="a file, or a name such as glider")
    play.add_argument("-n", type=_count, help="the last generation")
    play.add_argument("--fps", type=float, default=10, help="generations a second (default: 10)")

    history = command("history", "write a pattern's population and bounding box as CSV")
    history.add_argument("pattern", metavar="PATTERN", help="a file, or a name such as glider")
    history.add_argument("-n", type=_count, required=True, help="the last generation")

    progress = command("progress", "write how far the saved notebooks of a folder are, as CSV")
    _add_path(progress, "dir", "a student's folder", default=".")

    mark = command("mark", "run a class's notebooks, and write their marks as CSV")
    _add_path(mark, "handout", "your copy of the homework")
    _add_path(mark, "dir", "the folder of the students' copies")

    site = command("site", "build the lessons as a web site, on which nothing needs installing")
    _add_path(site, "dir", "a new folder, or an earlier site")
    site.add_argument("--pyodide", metavar="PATH", type=_path, help="a Pyodide folder to include")

    command("doctor", "check the installation before class")
    return parser


def _add_path(command: argparse.ArgumentParser, name: str, about: str, default: str = "") -> None:
    optional: dict[str, Any] = {"nargs": "?", "default": default} if default else {}
    about += f" (default: {default})" if default else ""
    command.add_argument(name, metavar=name.upper(), type=_path, help=about, **optional)


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def _count(text: str) -> int:
    # A comma counts only between thousands, since 1,5 may be meant as one and a half.
    digits = r"[0-9][0-9_]{0,99}|[0-9]{1,3}(,[0-9]{3}){1,32}"
    if not re.fullmatch(f"({digits})(e[0-9]{{1,2}})?", text):
        raise argparse.ArgumentTypeError(
            f"give a whole number that is 0 or more, such as 1000 or 1e6, not {quoted(text)}"
        )
    return int(Decimal(re.sub("[_,]", "", text)))


def _split_off_jupyter_options(argv: list[str]) -> tuple[list[str], list[str]]:
    """Return lab's own arguments and the rest. argparse would take 9000 in --port 9000 for DIR."""
    ours = argv[:1]
    theirs = []
    for before, word in itertools.pairwise(argv):
        is_value = before.startswith("-") and "=" not in before and before not in _SWITCHES
        is_folder = not word.startswith("-") and not is_value
        if is_folder or word in _LAB_SWITCHES:
            ours.append(word)
        else:
            theirs.append(word)
    return ours, theirs


def _open(name: str) -> "lifekit.Pattern":
    """Return the pattern in a file, or else the one in the catalog."""
    is_file = os.path.exists(name) and not os.path.isdir(name)
    return lifekit.load(name) if is_file or looks_like_a_path(name) else lifekit.pattern(name)


def _write_history(p: "lifekit.Pattern", last: int) -> None:
    if last >= MAX_HISTORY_ROWS:
        raise LimitError(f"That is past the limit of {MAX_HISTORY_ROWS:,} rows. Use a smaller -n.")
    lifekit.history(p, last).to_csv(sys.stdout, lineterminator="\n")
    sys.stdout.flush()


def _write_marks(table: "pd.DataFrame") -> None:
    from lifekit.exercises._notebook_files import write_csv

    _reconfigure_output(encoding="utf-8")  # so that every student keeps her name
    write_csv(table, sys.stdout)
    sys.stdout.flush()


def _complain(message: object) -> None:
    line = "".join(filter(str.isprintable, " ".join(str(message).split())))
    print(f"lifekit: {line}", file=sys.stderr)
