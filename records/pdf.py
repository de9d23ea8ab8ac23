"""HTML to tagged PDF. The renderer can read the product's own fonts and nothing else."""

import atexit
import threading
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders

LATIN = "fontpkg_atkinson_hyperlegible"
# Family, weight, package and file. The Noto faces are there for names in other scripts.
FONTS = (
    ("Atkinson Hyperlegible", 400, LATIN, "files/AtkinsonHyperlegible-Regular.ttf"),
    ("Atkinson Hyperlegible", 700, LATIN, "files/AtkinsonHyperlegible-Bold.ttf"),
    ("Noto Sans", 400, "fontpkg_noto_sans", "files/NotoSans[wdth,wght].ttf"),
    ("Noto Sans Arabic", 400, "fontpkg_noto_sans_arabic", "files/NotoSansArabic[wdth,wght].ttf"),
    (
        "Noto Sans Devanagari",
        400,
        "fontpkg_noto_sans_devanagari",
        "files/NotoSansDevanagari[wdth,wght].ttf",
    ),
    ("Noto Sans CJK JP", 400, "noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
)
_ONE_AT_A_TIME = threading.Lock()  # the server's threads share the fonts


def render_pdf(html: str, *, stylesheets: Sequence[str] = ()) -> bytes:
    """A PDF/UA-1 document, styled by the shared sheets and then by the named static files."""
    import weasyprint  # slow to import

    names = ["records/tokens.css", "records/document.css", *stylesheets, "records/print.css"]
    inline_only = weasyprint.URLFetcher(allowed_protocols={"data"})
    with _ONE_AT_A_TIME:
        pdf: bytes = weasyprint.HTML(string=html, url_fetcher=inline_only).write_pdf(
            stylesheets=[_stylesheet(name) for name in names],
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
def _stylesheet(name: str) -> Any:
    import weasyprint

    return weasyprint.CSS(filename=finders.find(name), font_config=_fonts())
