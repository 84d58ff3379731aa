"""The `shutbox` command. The runner is imported only once the arguments are known to be good."""

import argparse
import errno
import os
import shlex
import shutil
import signal
import sys
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from .game.rules import PRESETS
from .parameters import records
from .parameters.files import read_file
from .parameters.notebooks import Code, Notebook
from .parameters.terms import in_use, rules_of, terms_of
from .parameters.values import READERS, RULE_FIELDS, Values, key, read, read_whole, shown, slug
from .report.outputs import reported
from .run import catalogue
from .run.plan import Plan, edited
from .support.checks import nearest, quote
from .support.files import numbered

COMMANDS = {
    "run": "run the notebooks, with your own parameters",
    "list": "show the notebooks, their parameters and the presets",
    "sweep": "run once for each value of one or two parameters, and compare",
    "play": "play a game with a coach",
    "copy": "copy the notebooks out for editing",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")


def _parser(command: str) -> _Parser:
    parser = _Parser(prog=f"shutbox {command}", description=COMMANDS[command].capitalize() + ".")
    add = parser.add_argument
    if command in ("run", "sweep", "list"):
        what = "a number, a name, an .ipynb file or a folder of them (default: all)"
        add("notebooks", nargs="*", metavar="NOTEBOOK", help=what)
    if command in ("run", "sweep", "play"):
        pair = ("NAME", "VALUE")
        add("-p", nargs=2, action="append", default=[], metavar=pair, help="set a parameter")
        what = "read parameters from YAML or JSON; -p overrides it"
        add("-f", action="append", default=[], type=Path, metavar="FILE", help=what)
    if command in ("run", "sweep"):
        add("--out", type=Path, metavar="DIR", help="where to write (default: a folder in runs/)")
    if command == "sweep":
        what = "a parameter and its values, as in --over tiles 6 9 12; once or twice"
        add("--over", nargs="+", action="append", required=True, metavar=pair, help=what)
        what = "the results to put in the table, as named in results.json (default: the headlines)"
        add("--results", nargs="+", default=[], metavar="NAME", help=what)
    if command == "play":
        add("game", nargs="?", help=f"flip, or a preset: {', '.join(PRESETS)} (default: pub)")
        add("--seed", help="repeat the game with this seed")
        add("--real-dice", action="store_true", help="type in your own throws, and get advice")
        add("--log", type=Path, metavar="FILE", help="add the game to this CSV file")
        add("--columns", help='the log\'s headers, as in "die_1: Red, die_2: White"')
        add("--sheet", help="the log's sheet; but a workbook is never written to")
        add("--player", default="You", metavar="NAME", help="your name in the log (default: You)")
    if command == "copy":
        add("folder", nargs="?", type=Path, default=Path("notebooks"), help="default: notebooks")
    return parser


def _typed(args: argparse.Namespace) -> tuple[Values, Values, list[str]]:
    """The parameters of -f and then -p, those from a run's record, and the notebooks of a file."""
    typed, recorded, notebooks = Values(), Values(), list[str]()
    for file in map(read_file, args.f):
        typed = {n: v for n, v in typed.items() if key(n) not in map(key, file.values)}
        (recorded if file.is_record else typed).update(file.values)
        notebooks += file.notebooks
    names = [key(name) for name, _ in args.p]
    for name, _ in args.p:
        if names.count(key(name)) > 1:
            raise ValueError(f"The parameter {quote(name)} is given twice with -p. Keep one.")
    typed = {name: value for name, value in typed.items() if key(name) not in names}
    return typed | dict(args.p), recorded, notebooks


def _chosen(args: argparse.Namespace) -> tuple[list[Notebook], Values, Values]:
    """The notebooks, and both kinds of parameter. Part of a file's run needs part of its values."""
    typed, recorded, named = _typed(args)
    notebooks = catalogue.find(args.notebooks or named)
    if recorded:  # by name, a record means the usual notebook, whatever is saved in it since
        saved = [name for nb in notebooks if nb.name in named for name in edited(nb)]
        recorded = dict.fromkeys(saved) | recorded
    used = {key(name) for notebook in notebooks for name in notebook.defaults}
    spare = READERS.keys() - used - {key(name) for name, _ in args.p} if named else ()
    typed = {name: value for name, value in typed.items() if key(name) not in spare}
    return notebooks, typed, {name: value for name, value in recorded.items() if key(name) in used}


def _run(args: argparse.Namespace) -> int:
    notebooks, typed, recorded = _chosen(args)
    values = catalogue.assign(notebooks, records.under(typed, recorded, _warn) | typed)
    from .run import kernels, neighbours, runner

    plan = Plan(notebooks, values)
    folders = numbered(Path("runs", slug(plan.named)))
    out = args.out or next(folder for folder in folders if neighbours.fits(plan, folder))
    for notebook in notebooks:
        unloaded = "weights" in notebook.defaults and "weights" not in values[notebook.name]
        if unloaded and plan.changed.get("weights"):
            _warn(f"The weights do not fit the dice of {notebook.name}, so those stay fair.")
    try:
        runner.run(plan, out)
    except kernels.Failed as error:
        _warn(f"shutbox: {error}")
        return 1
    for notebook in notebooks:
        contents = reported(out / "notebooks" / notebook.path.name)
        print(f"\n{notebook.name}: {contents.get('rules') or 'done'}")
        for headline in contents.get("headlines", {}).values():
            print(f"  {headline['label']:<52} {headline['text']}")
        for note in contents.get("notes", []):
            print(f"  {note}")
    print(f"\nRead it in a browser: {out / 'index.html'}")
    return 0


def _sweep(args: argparse.Namespace) -> int:
    notebooks, typed, recorded = _chosen(args)
    names = [catalogue.declared_name(notebooks, name) for name, *_ in args.over]
    if both := {key(name) for name, _ in args.p} & set(map(key, names)):
        raise ValueError(f"{both.pop()} is both set with -p and swept with --over. Keep one.")
    if not args.notebooks:
        notebooks = [nb for nb in notebooks if not nb.defaults.keys().isdisjoint(names)]
    from .run import sweep

    points = sweep.plan_points(notebooks, typed, recorded, args.over)
    plan = next(point.plan for point in points if point.plan)
    held = {name: value for name, value in plan.named.items() if name not in (*names, "ending")}
    name = "-".join(names) + (f"_{slug(held)}" if held else "")
    name = slug({"sweep": name}, longest=48)  # its runs lie inside, and Windows allows a path 260
    out = args.out or sweep.free_folder(Path("runs", name), points)
    results = [key(name) for text in args.results for name in text.split(",") if name]
    table, fault = sweep.sweep(points, out, results)
    if len(table):
        print(table.to_string(index=False))
    for point in points:
        for notebook in notebooks if not point.failure else ():
            executed = out / point.folder / "notebooks" / notebook.path.name
            for note in reported(executed).get("notes", []):
                print(f"{point.label}: {note}")
    failed = [point for point in points if point.failure]
    for point in failed:
        _warn(f"shutbox: no result for {point.label}: {point.failure}")
    if len(failed) < len(points):
        print(f"\nRead it in a browser: {out / 'index.html'}")
        if fault:
            raise ValueError(fault)
    return 1 if failed else 0


def _list(args: argparse.Namespace) -> int:
    notebooks = catalogue.find(args.notebooks)
    for notebook in notebooks:
        print(f"{notebook.name:<16} {notebook.title}")
    groups: dict[tuple[str, ...], list[tuple[str, str, str]]] = {}
    users: dict[tuple[str, str, str], list[str]] = {}
    for notebook in notebooks:
        ours = {n: v for n, v in notebook.ours({}).items() if not isinstance(v, Code)}
        used = in_use(ours, terms_of(ours))
        for name, default in notebook.defaults.items():
            row = name, shown(used.get(name, default)), notebook.meanings[name]
            users.setdefault(row, []).append(notebook.name)
    for row, names in users.items():
        groups.setdefault(tuple(names), []).append(row)
    for group, rows in groups.items():
        everyone = len(group) == len(notebooks) > 1
        print(f"\nParameters of {'every notebook' if everyone else ', '.join(group)}:")
        for name, default, meaning in rows:
            print(f"  {name:<15} {default:<12} {meaning}".rstrip())
    if any("preset" in notebook.defaults for notebook in notebooks):
        print("\nPresets. Each sets the rules above, and a rule that you give overrides it:")
        for name in PRESETS:
            print(f"  {name:<15} {rules_of({'preset': name})}")
    return 0


def _print_wrapped(text: str) -> None:
    """Break long lines between words, where a terminal would break them inside one."""
    width = shutil.get_terminal_size().columns
    for line in text.split("\n"):
        print(textwrap.fill(line, width, subsequent_indent="  ", break_on_hyphens=False))


def _play(args: argparse.Namespace) -> int:
    from .play import play, play_flip

    given, recorded, _ = _typed(args)
    typed = {key(name): value for name, value in (recorded | given).items()}
    implied = "flip" if {"cards", "flip_dice"} & typed.keys() else "pub"
    game = key(args.game or typed.get("preset", implied))
    if game not in (games := [*PRESETS, "flip"]):
        raise ValueError(f"Unknown game {quote(args.game or game)}. {nearest(game, games)}")
    own = (
        ["cards", "flip_dice"]
        if game == "flip"
        else ["preset", *RULE_FIELDS, "objective", "target", "columns", "sheet"]
    )
    known = ["weights", "seed", *own]
    flags = {name: getattr(args, name) for name in ("seed", "columns", "sheet")}
    typed |= {name: value for name, value in flags.items() if value is not None}
    for name in typed.keys() - known:
        # A file that was written for the notebooks also sets things that a game has no use for.
        if name not in READERS or name in {key(name) for name, _ in args.p}:
            raise ValueError(f"This game has no parameter {quote(name)}. {nearest(name, known)}")
    target = typed.pop("target", None)  # which no notebook has
    values = {name: read(name, typed[name]) for name in known if name in typed}
    options = {"seed": values.get("seed"), "real_dice": args.real_dice}
    options |= {} if target is None else {"target": read_whole("target", target, least=0)}
    if sys.stdin is None or sys.stdout is None:
        raise ValueError("A game needs a keyboard and a screen, but input or output is closed.")
    if game == "flip" and args.log:
        raise ValueError("A log holds games of Shut the Box, not flip games. Leave out --log.")
    if sys.stdout.isatty():
        options["write"] = _print_wrapped
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() line editing)
    if game == "flip":
        terms = terms_of({"cards": None} | values)
        play_flip(terms.cards, terms.flip_dice, **options)
    else:
        rules = rules_of(values | {"preset": game})
        options |= {
            name: values[name] for name in ("objective", "columns", "sheet") if values.get(name)
        }
        play(rules, log=args.log, player=args.player, **options)
    return 0


def _copy(args: argparse.Namespace) -> int:
    copies = {args.folder / nb.path.name: nb.path.read_bytes() for nb in catalogue.built_in()}
    for target, content in copies.items():
        if target.exists() and target.read_bytes() != content:
            raise ValueError(f"{target} exists and differs. Move it, or name another folder.")
    args.folder.mkdir(parents=True, exist_ok=True)
    for target, content in copies.items():
        target.write_bytes(content)
    path = os.path.join(".", args.folder).replace(os.sep, "/")  # or "dice" would name a notebook
    inert = os.sep != "/" or set('"$`\\!').isdisjoint(path)  # in double quotes, which cmd.exe needs
    folder = f'"{path}"' if inert and shlex.quote(path) != path else shlex.quote(path)
    print(f"Copied {len(copies)} notebooks. Edit them with: jupyter lab {folder}")
    print(f"Run your copies with: shutbox run {folder}")
    return 0


def _warn(message: str) -> None:
    print(message, file=sys.stderr)


def _explain(error: OSError) -> int:
    """Say what the system refused. A path that cannot be is bad input, and the rest is failure."""
    place = f"{error.filename}: " if error.filename else ""
    words = f"{error.strerror or error}."
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        words = "The disk is full, and nothing was changed. Free some space, or use another disk."
    _warn(f"shutbox: {place}{words}")
    bad_path = error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EEXIST, errno.ENAMETOOLONG)
    return 2 if bad_path else 1


def main(argv: Sequence[str] | None = None) -> int:
    """Exits with 0, or 1 if a notebook or the system failed, 2 for bad input, 130 after Ctrl-C."""
    command, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if command in ("-h", "--help", "help"):
        print("usage: shutbox COMMAND [--help]\n")
        print(*(f"  {name:<7}{what}" for name, what in COMMANDS.items()), sep="\n")
        return 0
    if command == "--version":
        print(version("shutbox"))
        return 0
    handlers = {"run": _run, "list": _list, "sweep": _sweep, "play": _play, "copy": _copy}
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115  (it was closed: 2>&-)
    if hasattr(sys.stdout, "reconfigure"):  # on Windows, redirected output is not UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if command not in handlers:
            raise ValueError(f"Unknown command {quote(command)}. {nearest(command, handlers)}")
        return handlers[command](_parser(command).parse_intermixed_args(rest))
    except BrokenPipeError:  # as in: shutbox list | head
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _explain(error)
    except ValueError as error:
        _warn(f"shutbox: {error}")
        return 2
    except KeyboardInterrupt:
        _warn("\nshutbox: interrupted. Earlier results are as they were.")
        return 130
    finally:
        signal.signal(signal.SIGTERM, before)
