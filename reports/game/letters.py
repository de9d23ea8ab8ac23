"""Follow-up letters, a page a family. A letter holds no number and no label."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string
from django.utils import formats

from records.models import Member
from records.pdf import render_pdf
from records.wording import Wording, language_spoken, speaking
from reports.game.triage import Row
from reports.models import FollowUp, Letterhead

WORDS = Wording(Path(__file__).with_name("letters.toml"))


def letters_pdf(rows: Sequence[Row], *, by: Member) -> bytes:
    letters = [_letter(row, by) for row in rows]
    context = {
        "letters": letters,
        "member": by,
        "organisation": by.organisation,
        "letterhead": Letterhead.objects.first(),
    }
    html = render_to_string("reports/game/letters_pdf.html", context)
    sheets = ["records/sheets.css", "reports/report.css", "reports/letters.css"]
    return render_pdf(html, stylesheets=sheets)


def _letter(row: Row, by: Member) -> dict[str, Any]:
    """In the family's first language if there is wording for it, or else the game's."""
    examinee, played_in = row.examinee, row.sitting.test.language if row.sitting else ""
    referred = any(each.step == FollowUp.Step.REFERRAL for each in row.follow_ups)
    with speaking(examinee.first_language, played_in):
        language, words = language_spoken(), WORDS.now()
        today = formats.date_format(by.organisation.today(), words["date"])
        born = examinee.has_namesake and examinee.date_of_birth
        told_apart = f"{words['born']} {formats.date_format(born, words['date'])}" if born else ""
    return {
        "examinee": examinee,
        "language": language,
        "words": words,
        "today": today,
        "born": told_apart,
        "next_step": words["battery" if referred else "meeting"],
    }
