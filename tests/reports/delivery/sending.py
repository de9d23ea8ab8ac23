"""Signed reports to send, at the least cost."""

from io import BytesIO

import pikepdf

from records.groups.services import add_to_group, create_group
from records.models import Job


def signed(clinic, **details):
    """A signed report whose PDFs have not been made."""
    report = clinic.signed_report(clinic.register(**details))
    Job.objects.all().delete()
    return report


def group_of(clinic, *examinees):
    group = create_group("4B", by=clinic.staff)
    add_to_group(group, examinees, by=clinic.staff)
    return group


def tagged_pages(pdf):
    """The numbers of the pages that the tags name, in reading order and without repeats."""
    with pikepdf.open(BytesIO(pdf)) as opened:
        numbers = {page.objgen: number for number, page in enumerate(opened.pages)}
        parents = opened.Root.StructTreeRoot.ParentTree.Nums
        order = []
        for top in opened.Root.StructTreeRoot.K[0].K:
            for element in [top] if "/Pg" in top else top.K:
                page = element.Pg
                # The way back, from a page's content to its tags, must lead to the same page.
                assert parents[2 * page.StructParents + 1][0].Pg.objgen == page.objgen
                order.append(numbers[page.objgen])
    return list(dict.fromkeys(order))
