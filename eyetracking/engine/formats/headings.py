"""What the headings of a home-made table mean."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_EYE_AND_AXIS = re.compile(r"(?:gaze|eye|pos)?(l|r|left|right)?([xy])(l|r|left|right|pos)?")
_FILLER = re.compile(
    "area|average|avg|coord(inate)?|deg(rees)?|display|dva|eye|gaze|gp|in|mean|norm(ali[sz]ed)?"
    "|on|pix(els?)?|pog|point|por|pos(ition)?|px|raw|screen"
)
_TIME_FILLER = re.compile("device|elapsed|gaze|in|recording|sample|stamp|system|tracker")
_UNITS = {
    "s": "s sec secs second seconds",
    "ms": "ms msec millis millisecond milliseconds",
    "us": "us usec micros microsecond microseconds",
    "ns": "ns nsec nanosecond nanoseconds",
}
_UNIT_OF = {word: unit for unit, spellings in _UNITS.items() for word in spellings.split()}

PERSON = (
    r"(participant|subject|subj|sub|person|child|examinee|reader|pp)(id|name|no|nr|num|number|code)?"
    r"|(s|p|user)id"
)
TRIAL = r"trial(id|index|name|no|nr|num|number)?"


def words(heading: str) -> list[str]:
    """`gazeLeftX (px)` is gaze, left, x, px. Code pages without a Greek mu write `?s`."""
    return [word.lower() for word in _WORD.findall(re.sub("[µμ?\ufffd]s", "us", heading))]


@lru_cache(4096)
def key(heading: str) -> str:
    """The heading's letters and digits, which survive however it is spaced and bracketed."""
    return "".join(words(heading))


def unit_in(heading: str) -> str:
    """The unit of time that a heading ends with, if any."""
    return _UNIT_OF.get("".join(words(heading)[-1:]), "")


def is_time(heading: str) -> bool:
    rest = [w for w in words(heading) if not _TIME_FILLER.fullmatch(w) and w not in _UNIT_OF]
    if not rest:
        return bool(unit_in(heading))
    return rest in (["t"], ["ts"], ["time"], ["times"], ["timestamp"], ["timestamps"])


def coordinate(heading: str) -> str:
    """`x`, `y`, or one of them after `l` or `r` for an eye; empty for any other heading."""
    match = _EYE_AND_AXIS.fullmatch(_gist(heading))
    if not match:
        return ""
    return (match[1] or match[3] or "")[:1].strip("p") + match[2]


def validity(heading: str) -> str | None:
    """`l` or `r` for an eye's validity, empty for that of both, and None for any other heading."""
    match = re.fullmatch(r"(l|r|left|right)?(?:is)?valid(?:ity)?(l|r|left|right)?", _gist(heading))
    return (match[1] or match[2] or "")[:1] if match else None


def _gist(heading: str) -> str:
    return "".join(word for word in words(heading) if not _FILLER.fullmatch(word))


@lru_cache(4096)
def is_familiar(heading: str) -> bool:
    """Whether any reader might use the column. Such headings tell a header from a title."""
    return (
        is_time(heading)
        or bool(coordinate(heading))
        or bool(re.search("time|gaze|pog|por[xy]|normpos|regard|^trial", key(heading)))
    )
