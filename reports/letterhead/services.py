"""The organisation's letterhead: its address, its contact lines and its logo."""

import base64
from io import BytesIO
from typing import IO

from django.db import transaction

from records.audit import log as audit
from records.errors import Refused
from records.members.roles import require
from records.models import Member
from reports.models import Letterhead

MEGAPIXELS, MOST_LINES = 16, 4
# About 300 dots an inch as printed. Every signed report keeps a copy, so it is no larger.
LOGO_SIZE = (720, 190)
FAINTEST = 240


@transaction.atomic
def set_letterhead(
    *,
    address: str,
    contact: str,
    logo: IO[bytes] | None = None,
    remove_logo: bool = False,
    by: Member,
) -> None:
    """Drafts follow at once. Signed reports keep the letterhead that they were signed under."""
    require(by, "organisation.manage")
    fields = {"address": _lines(address, "address"), "contact": _lines(contact, "contact")}
    if logo or remove_logo:
        fields["logo"] = _inlined(logo) if logo else ""
    saved, _ = Letterhead.objects.update_or_create(organisation=by.organisation, defaults=fields)
    audit.record(by, "letterhead.changed", saved)


def _lines(text: str, field: str) -> str:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_LINES:
        raise Refused(f"There is room for {MOST_LINES} lines.", field=field)
    return "\n".join(lines)


def _inlined(upload: IO[bytes]) -> str:
    """Drawn afresh on white, so that nothing but its pixels reaches a report."""
    from PIL import Image, ImageOps

    too_large = Refused(f"This picture is over {MEGAPIXELS} million pixels.", field="logo")
    content = upload.read()
    try:
        with Image.open(BytesIO(content), formats=["PNG", "JPEG"]) as opened:
            if opened.width * opened.height > MEGAPIXELS * 10**6:
                raise too_large
            if _cut_short(content, opened.format):
                raise OSError
            upright = ImageOps.exif_transpose(opened)
            if upright.mode == "I;16":  # which converting would clip, not scale
                upright = upright.point(lambda level: level / 256)
            picture = upright.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Refused(
            "This is not a PNG or JPEG picture, or it is damaged.", field="logo"
        ) from None
    picture.thumbnail(LOGO_SIZE)
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    if not any(flat.convert("L").histogram()[:FAINTEST]):
        raise Refused("This logo would not show on white paper.", field="logo")
    png = BytesIO()
    flat.quantize().save(png, "PNG", optimize=True)
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def _cut_short(content: bytes, kind: str | None) -> bool:
    """Pillow would say so, but the PDF renderer tells it to fill in what is missing."""
    if kind == "PNG":
        return b"IEND" not in content
    return content.rfind(b"\xff\xd9") < content.find(b"\xff\xda")  # its end, and its first scan
