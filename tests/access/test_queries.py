import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reports.services import share_with_office
from tests.access.rows import MEMBERS
from tests.access.table import TABLE
from tests.visiting import Visitor, url


def test_no_list_needs_more_queries_for_more_rows(clinic, plain_pdfs):
    clinic.set_policies(monitoring_share=0, second_rating_share=0)
    clinic.put_to_use()
    visitor = Visitor(clinic.hire(*MEMBERS))
    lists = [name for name, access in TABLE.items() if access.get and not access.records]

    def queries(name):
        with CaptureQueriesContext(connection) as captured:
            visitor.get(url(name))
        return sum(
            "django_session" not in q["sql"] and "SAVEPOINT" not in q["sql"] for q in captured
        )

    def grow(rows):
        for _ in range(rows):
            share_with_office(clinic.signed_report(), shared=True, by=clinic.staff)
            clinic.register(purposes=())
            clinic.sit()
            clinic.sit(behaviour="random")
            clinic.candidate()
        return {name: queries(name) for name in lists}

    queries("tests")  # its first visit publishes the built-in test
    assert grow(1) == grow(2)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans from statistics")
def test_no_queue_reads_a_whole_table_for_each_row(clinic):
    """SQLite takes an organisation to be as telling as any key, and breaks ties by index order."""
    clinic.put_to_use()
    visitor = Visitor(clinic.hire(*MEMBERS))
    with CaptureQueriesContext(connection) as captured:
        visitor.get(url("home"))
    steps = []
    for sql in (query["sql"] for query in captured if query["sql"].startswith("SELECT")):
        plan = connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()
        repeated = {step for step, _, _, words in plan if words.startswith("CORRELATED")}
        steps += [words for _, parent, _, words in plan if parent in repeated]
    assert steps
    assert not [each for each in steps if each.endswith("(organisation_id=?)") or "SCAN" in each]
