"""What the demonstration's members do to its reports. Every word of it is invented."""

from collections.abc import Callable
from io import BytesIO

from demo.accounts import member
from demo.questionnaire import fill_in
from demo.simulators.supports import simulate
from recommendations.questionnaire.services import invite_to_questionnaire
from records.examinees.services import add_outside_score
from reports.contents.advice_edits import Words
from reports.contents.draft import Contents
from reports.editing import services as editing
from reports.editions.document import document_of
from reports.letterhead.services import set_letterhead
from reports.models import Report
from reports.services import share_with_office, sign_report, start_correction


def give_letterhead() -> None:
    set_letterhead(
        address="1 Example Road\nExampleton",
        contact="Telephone 01632 960000\nreports@demo.example",
        logo=_open_book(),
        by=member("admin"),
    )


def _open_book() -> BytesIO:
    from PIL import Image, ImageDraw

    picture, png = Image.new("RGBA", (600, 600)), BytesIO()
    pen = ImageDraw.Draw(picture)
    pen.ellipse((0, 0, 599, 599), fill="#0e6269")
    for spine, edge in ((288, 120), (312, 480)):
        pen.polygon([(spine, 225), (edge, 175), (edge, 385), (spine, 435)], fill="white")
    picture.save(png, "PNG")
    png.seek(0)
    return png


def sign(report: Report) -> None:
    sign_report(report, seen=document_of(report).digest, by=member("diagnostician"))


def share(report: Report) -> None:
    share_with_office(report, shared=True, by=member("staff"))


def write_to_the_family_in_spanish(report: Report) -> None:
    editing.save_comment(
        report,
        "Mateo reads aloud confidently in Spanish. Compare his two languages before deciding.",
        family_comment="Mateo se esforzó mucho. Sigan leyendo con él en español en casa.",
        by=member("diagnostician"),
    )


def edit_advice(report: Report) -> None:
    by, advice = member("diagnostician"), Contents(report).advice("en")
    first = next(item for item in advice if item.kind == "accommodation")
    agreed = f"{first.text} Agree this with your line manager before the spring rota."
    editing.reword_advice(report, first.rule, {"en": Words(first.title, agreed)}, by=by)
    last = next(item for item in reversed(advice) if item != first and not item.required)
    editing.drop_advice(report, last.rule, why="He has tried this, and it did not help.", by=by)
    added = Words(
        "Record the handover by voice",
        "Dictate the end-of-shift notes, and ask a colleague to check part numbers.",
        "Written handovers are the task that you said takes longest.",
    )
    editing.add_advice(report, "accommodation", {"en": added}, by=by)
    editing.move_advice(report, Contents(report).advice("en")[-1].rule, to=1, by=by)


def answer_the_questionnaire(report: Report) -> None:
    sheet = invite_to_questionnaire(report.examinee, by=member("adviser"))
    fill_in(sheet, simulate(1, seed=5)[0])
    reason = "She has since answered the disability office's questionnaire about study supports."
    start_correction(report, reason=reason, by=member("diagnostician"))


def override(report: Report) -> None:
    reason = "Years of tutoring have raised her accuracy, but she reads far too slowly for her age."
    editing.set_override(report, "high", reason=reason, by=member("diagnostician"))


def amend(report: Report) -> None:
    add_outside_score(
        report.examinee,
        instrument="CTOPP-2 Rapid Symbolic Naming",
        taken_on=report.organisation.today(),
        standard_score=79,
        percentile=8,
        by=member("staff"),
    )
    reason = "The school sent a naming score that was missing from the first version."
    start_correction(report, reason=reason, by=member("diagnostician"))


# What a case's `then` can name. Each is given the latest version of the report.
STEPS: dict[str, Callable[[Report], None]] = {
    step.__name__: step
    for step in (
        sign,
        share,
        write_to_the_family_in_spanish,
        answer_the_questionnaire,
        edit_advice,
        override,
        amend,
    )
}
