"""Each queue has what waits for its role, and loses it once that is done."""

from datetime import date, timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from psychometrics.scores.misfit import resolve_misfit
from records.groups.limits import limit_to_groups
from records.groups.services import add_to_group, create_group
from records.models import Examinee
from reports.delivery.links.services import share_by_link
from reports.work.models import Errand
from reports.work.queues import QUEUES
from screening.invitations.services import invite
from screening.models import Invitation
from screening.sittings.services import release_range
from screening.versions.publishing import built_in_test
from tests.access.rows import MEMBERS
from tests.reports.delivery.sending import signed
from tests.visiting import Visitor, url

CASEWORK = [each for each in QUEUES if each.examinee or each.name == "misfit_queue"]


def waiting_for(member):
    return {each.name for each in CASEWORK if member.may(each.permission) and each.rows(member)}


def test_a_case_moves_from_queue_to_queue(clinic):
    clinic.set_policies(second_rating_share=0)
    both = clinic.hire("staff", "diagnostician")
    visitor, examinee = Visitor(both), clinic.register(purposes=())
    assert waiting_for(both) == {"to_ask"}
    clinic.consent(examinee, {"screening": True})
    assert waiting_for(both) == {"to_invite"}
    assert "Getting started" in visitor.read("home")
    invite(examinee, built_in_test(clinic.organisation, "battery", "en"), by=both)
    assert waiting_for(both) == set()
    Invitation.objects.update(expires_at=timezone.now() + timedelta(days=2))
    assert waiting_for(both) == {"stuck"}
    Invitation.objects.update(is_open=False)
    sitting = clinic.sit(examinee, hearing="uncorrected")
    assert waiting_for(both) == {"to_rate"}
    clinic.rate(sitting, 9)
    assert waiting_for(both) == {"held_back", "drafts"}
    clinic.sign(sitting)
    assert waiting_for(both) == {"unsent"}
    assert "Getting started" not in (home := visitor.read("home"))
    assert "Signed reports to send 1" in home
    assert "It has not been sent to the examinee or family yet" in visitor.read("case", examinee)
    visitor.send("unsent_done", ticked=Errand.objects.get().pk)
    assert waiting_for(both) == set()
    release_range(sitting, reason="Heard every word", by=both)
    assert waiting_for(both) == {"outdated"}
    visitor.send("outdated_done", ticked=Errand.objects.get(done=False).pk)
    clinic.rate(sitting, 9)
    assert waiting_for(both) == set()
    clinic.rate(sitting, 1)
    assert waiting_for(both) == {"outdated"}
    clinic.withdraw(examinee, "screening")
    assert waiting_for(both) == set()


def test_a_report_is_sent_once_the_family_has_a_link(clinic):
    report = signed(clinic)
    clinic.consent(report.examinee, {"sharing": True})
    share_by_link(report, audience="professional", professional="Vale School", by=clinic.staff)
    assert waiting_for(clinic.staff) == {"unsent"}
    tie = report.examinee.guardianships.get()
    share_by_link(report, audience="family", guardianship=tie, by=clinic.staff)
    assert waiting_for(clinic.staff) == set()


def test_a_child_without_a_guardian_needs_one_before_consent(clinic):
    visitor, child = Visitor(clinic.staff), clinic.register(purposes=())
    assert "Next step Record consent" in visitor.read("case", child)
    child.guardianships.update(barred=True)
    assert "Next step A child needs a guardian's consent" in visitor.read("case", child)


def test_a_new_calibration_asks_for_a_review_only_where_the_outcome_differs(clinic, plain_pdfs):
    clinic.set_policies(second_rating_share=0, monitoring_share=0)
    sittings = [clinic.sit(level=level) for level in (1, 10, 0)]
    for sitting in sittings:
        clinic.rate(sitting, 10)
        clinic.sign(sitting)
    clinic.put_to_use()
    reviewed = Errand.objects.filter(kind="review").values_list("report__sitting", flat=True)
    assert set(reviewed) == {sittings[0].pk, sittings[2].pk}


def test_no_queue_or_filter_tells_a_blind_rater_of_a_result(clinic):
    clinic.set_policies(second_rating_share=100, monitoring_share=100)
    blind = clinic.hire("diagnostician", "staff")
    clinic.put_to_use()
    flagged, held = clinic.scored(behaviour="random"), clinic.scored(hearing="uncorrected")
    assert waiting_for(blind) == {"to_rate"}
    for sitting in (flagged, held):
        clinic.rate(sitting, 9)
    assert waiting_for(clinic.diagnostician) == {"misfit_queue", "held_back", "drafts"}
    resolve_misfit(flagged, outcome="sit_again", by=clinic.diagnostician)
    assert waiting_for(clinic.staff) == {"to_sit_again"}
    assert waiting_for(blind) == {"to_rate"}
    visitor = Visitor(blind)
    for stage in ("rating", "draft", "signed"):
        found = visitor.send("examinees", stage=stage)
        assert (flagged.examinee.reference in found) == (held.examinee.reference in found)
    clinic.rate(held, 2, by=blind)
    assert "to_adjudicate" in waiting_for(clinic.hire("diagnostician")) - waiting_for(blind)


def test_the_number_of_queries_does_not_grow(clinic):
    clinic.set_policies(second_rating_share=0)
    group, teacher = create_group("4B", by=clinic.staff), clinic.hire("staff")
    limit_to_groups(teacher, [group], by=clinic.administrator)
    battery = built_in_test(clinic.organisation, "battery", "en")
    visitors = {each: Visitor(each) for each in (clinic.hire(*MEMBERS), teacher)}

    def add_one_of_each():
        clinic.register(purposes=())
        clinic.register()
        invite(clinic.register(), battery, by=clinic.staff)
        Invitation.objects.update(expires_at=timezone.now())
        clinic.sit(answers={})
        clinic.rate(clinic.sit(answers={}, vision="uncorrected"), 5)
        clinic.rate(clinic.signed_report().sitting, 1)
        add_to_group(group, Examinee.objects.all(), by=clinic.staff)

    def counts():
        found, first = {}, Examinee.objects.earliest("created_at")
        for member, visitor in visitors.items():
            names = [each.name for each in CASEWORK if member.may(each.permission)]
            pages = map(url, [*names, "home", "examinees", "signed_reports", "groups"])
            for address in (*pages, url("case", first), url("group", group)):
                with CaptureQueriesContext(connection) as queries:
                    assert visitor.get(address).status_code == 200
                found[member.name, address] = sum(
                    "session" not in each["sql"] and "SAVEPOINT" not in each["sql"]
                    for each in queries
                )
        return found

    add_one_of_each()
    few = counts()
    add_one_of_each()
    assert counts() == few


def test_each_role_has_its_checklist_until_its_own_first_result(clinic):
    def starting():
        roles = (role for role in MEMBERS if role != "administrator")
        return {r for r in roles if "Getting started" in Visitor(getattr(clinic, r)).read("home")}

    assert starting() == {"staff", "diagnostician", "lead", "adviser"}
    sitting = clinic.sit()
    assert starting() == {"diagnostician", "lead", "adviser"}
    clinic.rate(sitting, 9)
    clinic.sign(sitting)
    clinic.candidate()
    assert starting() == {"adviser"}


def test_a_sitting_with_no_date_is_not_said_to_be_taken_on_the_day_of_its_import(clinic):
    clinic.sit(taken_on=date(2020, 3, 4))
    undated = clinic.sit()
    queue = Visitor(clinic.diagnostician).read("to_rate")
    assert ("Taken 4 Mar 2020" in queue, queue.count("Taken"), "Imported" in queue) == (
        True,
        1,
        True,
    )
    assert "waits for a diagnostician's rating" in Visitor(clinic.staff).read(
        "case", undated.examinee
    )
