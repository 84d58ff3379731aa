"""LaTeX that both pdflatex and pandoc read, and in which text stays text.

Whatever only TeX should run is wrapped in \\unexpanded, which TeX passes through and pandoc skips.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

import pandas as pd

LINES = 40  # of a table that fit a page
# Letters, each as wide as a digit, that fit at footnote size: in the 221 points of one column of
# two on A4, and in the 345 points of an article with one column
COLUMN, LETTERS = 50, 80
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {char: rf"{{\fontencoding{{T1}}\selectfont {char}}}" for char in "ĄąĘęĮįŲųǪǫÐðÞþĐđŊŋ«»‹›„‚˛"}  # noqa: RUF001
    | dict.fromkeys(map(chr, [*range(32), 127]), " ")
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"{\ttfamily^^7c}",
        '"': r"{\ttfamily^^22}",
        "`": r"{\fontencoding{TS1}\selectfont^^60}",
        "[": "{[}",
        "*": "{*}",
    }
)
_CLAIM = r"""\unexpanded{\providecommand\sbClaim[2]{\begingroup\def\sbNew{#2}%
\ifcsname sb:#1\endcsname\expandafter\ifx\csname sb:#1\endcsname\sbNew\else\ifdefined\sbReload\else
\PackageError{shutbox}{The macros of two runs, or of two notebooks of like names, both define #1,
with different values. Load a sweep's own macros.tex instead, or rename a notebook's Report}%
{Or define sbReload, to let the later run win.}%
\fi\fi\fi\endgroup\expandafter\def\csname sb:#1\endcsname{#2}}}%
"""


def escape(text: str) -> str:
    escaped = unicodedata.normalize("NFC", text).translate(_ESCAPES)
    return re.sub(r"([-–',])(?=\1|-)", r"\1{}", escaped)  # or -- and '' become one sign


def _tex_only(code: str) -> str:
    return rf"\unexpanded{{{code}}}"


def _once(name: str, meaning: str = "", then: str = "") -> str:
    """Unless a command has this name: define it, and do `then`."""
    define = rf"\expandafter\gdef\csname {name}\endcsname{{{meaning}}}"
    return rf"\ifcsname {name}\endcsname\else{define}{then}\fi"


def _document(text: str) -> str:
    """The text, after a stand-in for each sign that pdflatex may not know: its maths symbol, or
    else its bare letter or its code. Other engines, and Word, get the sign itself."""
    lines = []
    for char in sorted(char for char in set(text) if ord(char) > 127):
        bare = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
        stand_in = escape(bare) or f"[U+{ord(char):04X}]"
        for command in reversed(_symbols().get(char, [])):
            stand_in = rf"\ifdefined{command}\ensuremath{{{command}}}\else {stand_in}\fi"
        name = rf"u8:\detokenize{{{char}}}"
        lines.append(_tex_only(_once(name, stand_in)) + "%\n")
    return "".join(lines) + text


@cache
def _symbols() -> dict[str, list[str]]:
    from latex2mathml.symbols_parser import SYMBOLS

    commands: dict[str, list[str]] = {"−": [r"\relbar"]}
    for command, code in SYMBOLS.items():
        if re.fullmatch(r"\\[A-Za-z]+", command) and not unicodedata.combining(chr(int(code, 16))):
            commands.setdefault(chr(int(code, 16)), []).append(command)
    return commands


def prefix(notebook: str) -> str:
    """How the names of a notebook's macros and labels begin: with its own, less the number."""
    return re.sub(r"^\d+_", "", notebook)


def macro(*names: str) -> str:
    """A LaTeX command name, which can hold only letters: sb, then the words in camel case."""
    text = unicodedata.normalize("NFKD", " ".join(names))
    words = re.findall(r"[A-Za-z]+|[0-9]", text)
    return "\\sb" + "".join(_DIGITS[int(w)] if w.isdigit() else w.capitalize() for w in words)


def kept_apart(commands: list[str]) -> list[str]:
    """Of commands that came out alike, the last keeps its name, and the others gain a Too."""
    taken, found = set(commands), dict[str, None]()
    for command in reversed(commands):
        name = command
        while name in found or (name != command and name in taken):
            name += "Too"
        found[name] = None
    return list(found)[::-1]


def macros(texts: Iterable[tuple[tuple[str, ...], str]]) -> str:
    """A command for each (words of its name, text). Giving one another value stops LaTeX."""
    texts, lines = list(texts), [_CLAIM]
    commands = kept_apart([macro(*words) for words, _ in texts])
    for command, (words, text) in zip(commands, texts, strict=True):
        checksum = hashlib.sha256(text.encode()).hexdigest()[:8]
        claim = _tex_only(rf"\sbClaim{{{command[1:]}}}{{{checksum}}}")
        lines.append(f"{claim}% {' '.join(words)!a}\n")
        lines.append(rf"\def{command}{{{escape(text)}}}" + "\n")
    return _document("".join(lines))


def table(text: pd.DataFrame, right: list[bool], caption: str, labels: list[str]) -> str:
    """A booktabs table for an article of one column or two, where it spans both if it must.

    Heads and long text wrap. Columns that still do not fit go on to further tables, each of which
    repeats the first column. The first label is the table's own; another goes to the first table
    that asks for it.
    """
    columns = [[head, *text.iloc[:, place]] for place, head in enumerate(text.columns)]
    widths = [max(map(_letters, {*head.split(), *cells, " "})) for head, *cells in columns]
    prose = [i for i, width in enumerate(widths) if width > 28]
    spare = LETTERS - sum(width + 2 for i, width in enumerate(widths) if i not in prose)
    for i in prose:
        widths[i] = min(widths[i], max(spare // len(prose) - 2, 20))
    cell, parts = cache(_cell), list[str]()
    for block in _blocks(widths):
        least, shape = sum(widths[i] + 2 for i in block) - 2, ""
        room = (COLUMN if least <= COLUMN else LETTERS) - least
        for i in block:
            more = max(_letters(columns[i][0]) - widths[i], 0)  # to keep its head on one line
            if i not in prose and more <= max(room, 0):
                room, shape = room - more, shape + ("r" if right[i] else "l")
            else:
                shape += rf">{{\ragged{'left' if right[i] else 'right'}\arraybackslash{{}}}}"
                shape += f"{'p' if prose else 'b'}{{{widths[i] / 2}em}}"
        cells = zip(*([cell(c, i in prose) for c in columns[i]] for i in block), strict=True)
        rows = [" & ".join(row) + r" \\" for row in cells]
        lines = [[1 + 6 * len(c) // (5 * widths[i]) for c in columns[i][1:]] for i in prose]
        _mark_breaks(rows, map(max, zip([1] * len(text), *lines, strict=True)))
        about = ("Further columns of the table before.", []) if parts else (caption, labels)
        size = "small" if room >= 8 else "footnotesize"
        parts.append(_booktabs(rows, shape, size, least > COLUMN, *about))
    return "% Needs \\usepackage{array,booktabs}\n" + _document("".join(parts))


def _mark_breaks(rows: list[str], heights: Iterable[int]) -> None:
    """Put \\sbBreak before each row that starts a page, given the lines that each row takes."""
    used = 0
    for place, height in enumerate(heights, 1):
        if (used := used + height) > LINES and place > 1:
            rows[place], used = rf"\sbBreak{{}}{rows[place]}", height


def _letters(text: str) -> int:
    """Its width, in digits. Some signs are wider."""
    return len(text) + (2 * sum(char in "%mw+×" or char.isupper() for char in text) + 2) // 3


def _blocks(widths: list[int]) -> Iterator[list[int]]:
    block = [0]
    for column, width in enumerate(widths[1:], 1):
        if len(block) > 1 and sum(widths[i] + 2 for i in block) + width + 2 > LETTERS:
            yield block
            block = [0]
        block.append(column)
    yield block


def _cell(text: str, wraps: bool) -> str:
    """In a column that wraps, an address or a long word may break."""
    pieces = [text]
    if wraps:
        words = re.split(r"(?<=[a-z0-9][/_-])(?=\w)|(?<=[a-z][.])(?=\w)", text)
        pieces = [part for word in words for part in re.split(r"(\S{16}(?=\S{4}))", word) if part]
    return r"\allowbreak{}".join(map(escape, pieces))


def _booktabs(
    rows: list[str], shape: str, size: str, wide: bool, caption: str, labels: list[str]
) -> str:
    """Pandoc sees one plain table. In TeX it may be a table*, and \\sbBreak starts another float,
    since a longtable stops a page with two columns."""
    head, *body = rows
    own = "".join(rf"\label{{{label}}}" for label in labels[:1])
    claims = "".join(_once(f"sb:{label}", then=rf"\label{{{label}}}") for label in labels[1:])

    def start(words: str, more: str = "") -> list[str]:
        setup = rf"\{size}\setlength{{\tabcolsep}}{{0.5em}}\setlength{{\belowcaptionskip}}{{0.5em}}"
        title, tabular = (
            rf"\caption{{\normalsize {words}}}{more}",
            rf"\begin{{tabular}}{{@{{}}{shape}@{{}}}}",
        )
        return [r"\begin{table}[htbp]", setup + r"\centering", title, tabular, r"\toprule"]

    end, before = [r"\bottomrule", r"\end{tabular}", r"\end{table}"], [r"\begingroup"]
    # A long table is many floats, all of which may have to wait for a page.
    before.append(_once("sb:floats", then=r"\extrafloats{600}\global\maxdeadcycles=2000 "))
    before += [
        rf"\expandafter\let\expandafter\{n}\csname {n}*\endcsname"
        for n in ("table", "endtable")
        if wide
    ]
    if any(row.startswith(r"\sbBreak") for row in body):
        again = [*end, r"\addtocounter{table}{-1}", *start("Continued."), head, r"\midrule"]
        before.append(rf"\def\sbBreak#1{{{' '.join(again)}}}")
    head = head.removesuffix(r" \\") + _tex_only(claims) + r" \\"
    lines = [
        _tex_only("".join(before)),
        *start(escape(caption), own),
        head,
        r"\midrule",
        *body,
        *end,
    ]
    return "\n".join([*lines, _tex_only(r"\endgroup"), ""])
