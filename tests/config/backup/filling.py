"""A small clinic of simulated people, with something in every app."""

from recommendations.models import Accommodation
from recommendations.office.plans.services import ask_for_feedback, give_feedback
from recommendations.office.students.services import add_note
from records.api.tokens import make_token
from records.groups.limits import limit_to_groups
from records.members.second_factor import factors
from records.merging.services import mark_distinct, merge_examinees
from records.organisations.workplace import working_in
from records.rights import retention
from records.rights.erasure import erase_examinee
from reports.models import Letterhead
from reports.research.services import ask_for_export
from tests.access.areas.office import STUDENT, TERM
from tests.access.table import AREAS
from tests.clinic import Clinic
from tests.recommendations.supports.students import answered
from tests.visiting import run_jobs


def fill():
    clinic, known = Clinic("Hill Clinic"), {}
    with working_in(clinic.organisation):
        for area in AREAS:
            if hasattr(area, "records"):
                known |= area.records(clinic, known)
        answered(clinic)
        make_token(name="A program", days=30, by=clinic.staff)
        clinic.register(given_name="مريم 👧", history='A\ttab, a "quote", \\N and\r\na line')
        factors.set_up(clinic.staff, factors.new_secret())
        merged = merge_examinees(clinic.register(), clinic.register(), by=clinic.staff)
        clinic.withdraw(merged, "sharing")
        clinic.diagnose(merged, "excluded")
        erase_examinee(clinic.register())
        retention.set_periods(years=6, until_age=25, by=clinic.administrator)
        mark_distinct(merged, clinic.register(), by=clinic.staff)
        limit_to_groups(clinic.hire("staff"), [known["class"]], by=clinic.administrator)
        Letterhead.objects.create(organisation=clinic.organisation, address="1 Hill Road")
        clinic.signed_report()
        ask_for_export("A university", by=clinic.lead)
        _end_of_term(known[STUDENT], known[TERM], clinic.adviser)
        run_jobs()
    return clinic


def _end_of_term(student, term, adviser):
    add_note(student, "Came in today", by=adviser)
    ask_for_feedback(term, by=adviser)
    give_feedback(student, term, {Accommodation.objects.get(code="extra-time"): 4})
