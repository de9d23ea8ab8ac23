from itertools import combinations

import pypdfium2

from reports.editing.services import set_options
from reports.editions.document import document_of
from reports.models import Report
from tests.visiting import text_of


def versions(report):
    """The text of the professional and the family version, as they stand."""
    return [text_of(page.html) for page in document_of(Report.objects.get(pk=report.pk)).pages]


def draft(clinic, overall=7, examinee=None, *, scales=None, **context):
    sitting = clinic.sit(examinee, **context)
    clinic.rate(sitting, overall, **scales or {})
    return sitting.reports.get()


def in_languages(clinic, report, professional, family, paper="a4"):
    languages = {"professional_language": professional, "family_language": family}
    set_options(report, **languages, paper=paper, by=clinic.staff)
    return report


def overprinted(pdf):
    """The numbers of the pages on which two runs of text overlap by over 3 points each way."""

    def overlap(one, other):
        return all(min(one[i + 2], other[i + 2]) - max(one[i], other[i]) > 3 for i in (0, 1))

    texts = [page.get_textpage() for page in pypdfium2.PdfDocument(pdf)]
    runs = [[text.get_rect(n) for n in range(text.count_rects())] for text in texts]
    return [
        number
        for number, boxes in enumerate(runs, 1)
        if any(overlap(*pair) for pair in combinations(boxes, 2))
    ]
