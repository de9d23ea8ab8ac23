"""Whether a report's finding and next steps fit on its first page.

It is reckoned from the words, in lines of body text. A real layout would be too slow for a page
of the site, which must say the same as the PDF.
"""

import re
from textwrap import wrap

from django.utils.html import strip_tags

LINE = 90  # characters
ROOM = {"a4": 45, "letter": 43}  # below the fullest letterhead
# What each of these takes, apart from its lines of text.
SPACING = {"<h2": 1.5, "<p": 0.55, "<li": 0.35, "<dl": 3.5, 'class="notice ': 1.2, "<svg": 4.5}


def overflows(html: str, paper: str) -> bool:
    return lines_in(html[html.index("<h1") : html.index("</ol>")]) > ROOM[paper]


def lines_in(html: str) -> float:
    html = re.sub(r"<svg.*?</svg>", "<svg>", html, flags=re.DOTALL)
    runs = (" ".join(strip_tags(run).split()) for run in re.split(r"</(?:h\d|p|li|dl)>|<br>", html))
    spacing = sum(lines * html.count(mark) for mark, lines in SPACING.items())
    return spacing + sum(len(wrap(run, LINE)) for run in runs)
