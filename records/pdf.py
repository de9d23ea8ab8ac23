"""HTML to tagged PDF. The renderer can read the product's own fonts and nothing else."""

import atexit
import gc
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders

from records.errors import Refused

LATIN = "fontpkg_atkinson_hyperlegible"
# Family, weight, package and file. Noto is for names in other scripts; its Sans has Devanagari.
FONTS = (
    ("Atkinson Hyperlegible", 400, LATIN, "files/AtkinsonHyperlegible-Regular.ttf"),
    ("Atkinson Hyperlegible", 700, LATIN, "files/AtkinsonHyperlegible-Bold.ttf"),
    ("Noto Sans", 400, "fontpkg_noto_sans", "files/NotoSans[wdth,wght].ttf"),
    ("Noto Sans Arabic", 400, "fontpkg_noto_sans_arabic", "files/NotoSansArabic[wdth,wght].ttf"),
    ("Noto Sans CJK JP", 400, "noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
)
_ONE_AT_A_TIME = threading.Lock()  # the server's threads share the fonts
LONG_HTML = 12_000  # characters: about four pages
_TURNS = threading.Semaphore(2)
_apart = ContextVar("apart", default=False)


class NoTurn(Refused):
    """As many papers are being made as the server makes at once."""


def render_pdf(html: str, *, stylesheets: Sequence[str] = ()) -> bytes:
    """A PDF/UA-1 document, styled by the shared sheets and then by the named static files."""
    names = ["records/tokens.css", "records/document.css", *stylesheets, "records/print.css"]
    paths = [str(finders.find(name)) for name in names]
    if not (_apart.get() and len(html) > LONG_HTML):
        pdf = _render(html, paths)
        gc.collect()  # its layout is full of cycles, which would pile up from one PDF to the next
        return pdf
    command, root = [sys.executable, "-m", __name__, *paths], Path(__file__).parents[1]
    return subprocess.check_output(command, input=html.encode(), cwd=root)  # noqa: S603


@contextmanager
def in_own_process() -> Iterator[None]:
    """A long document goes to a process of its own.

    In a view it would hold the interpreter's lock against every other page, and a worker would
    keep the memory.
    """
    token = _apart.set(True)
    try:
        yield
    finally:
        _apart.reset(token)


@contextmanager
def turn_to_print() -> Iterator[None]:
    """For a view that prints many pages. Enter it before recording that it was printed.

    It refuses rather than waits, which leaves most of the server's threads free.
    """
    if not _TURNS.acquire(blocking=False):
        raise NoTurn("Other papers are being made just now. Try again in a few seconds.")
    try:
        with in_own_process():
            yield
    finally:
        _TURNS.release()


def _render(html: str, stylesheets: Sequence[str]) -> bytes:
    import weasyprint  # slow to import

    inline_only = weasyprint.URLFetcher(allowed_protocols={"data"})
    with _ONE_AT_A_TIME:
        pdf: bytes = weasyprint.HTML(string=html, url_fetcher=inline_only).write_pdf(
            stylesheets=[_stylesheet(path) for path in stylesheets],
            font_config=_fonts(),
            pdf_variant="pdf/ua-1",
        )
    return pdf


@cache
def _fonts() -> Any:
    import weasyprint
    from weasyprint.text.fonts import FontConfiguration

    configuration = FontConfiguration()
    faces = (
        f'@font-face {{ font-family: "{family}"; font-weight: {weight};'
        f' src: url("{Path(str(files(package) / file)).as_uri()}") }}'
        for family, weight, package, file in FONTS
    )
    weasyprint.CSS(string="\n".join(faces), font_config=configuration)
    # It deletes its temporary folder when collected, which must be before the interpreter ends.
    atexit.register(_stylesheet.cache_clear)
    atexit.register(_fonts.cache_clear)
    return configuration


@cache
def _stylesheet(path: str) -> Any:
    import weasyprint

    return weasyprint.CSS(filename=path, font_config=_fonts())


if __name__ == "__main__":
    gc.disable()  # everything that is made is needed until the end
    sys.stdout.buffer.write(_render(sys.stdin.buffer.read().decode(), sys.argv[1:]))
