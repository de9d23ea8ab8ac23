from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from psychometrics.calibrations.sampling import origin_of, usable_ratings, usable_sittings
from psychometrics.samples.services import confirm_sample
from records.errors import Refused
from records.jobs.models import ATTEMPTS
from records.models import Examinee
from screening.models import Rating, Sitting, SubtestAnswers, TestVersion
from screening.sittings.models import Answer
from tests.visiting import Visitor, run_jobs

pytestmark = pytest.mark.django_db

RESPONSES = "person,age,words.01,words.01.time,words.02\n00417,9,1,2.5,0\nb,10,0,0,\n"
RATINGS = "person,rater,overall,naming_speed\n00417,A,7,3\nb,A,0,\n"
NOTHING, ONCE = [0, 0, 0, 0, 0], [1, 2, 2, 2, 2]


def counts():
    models = (TestVersion, Examinee, Sitting, SubtestAnswers, Rating)
    return [model.objects.count() for model in models]


@pytest.fixture
def files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path for path in Path(tmp_path).rglob("*") if path.is_file()]


def test_a_preview_writes_nothing(clinic):
    sample = clinic.upload(RESPONSES, RATINGS)
    assert "Rows in the file 2" in Visitor(clinic.lead).read("sample", sample)
    assert counts() == NOTHING


def test_a_subtests_total_time_is_an_item_called_time(clinic):
    clinic.import_sample("person,age,naming.errors,naming.time\na,9,1,412.5\n")
    answers = Sitting.objects.get().subtests.get().answers
    assert answers == [Answer("errors", 1, None), Answer("time", 412.5, None)]


def test_each_row_becomes_a_sitting_and_the_files_go(clinic, commits, files):
    with commits():
        clinic.import_sample(RESPONSES, RATINGS)
        assert len(files()) == 2
    first, second = Sitting.objects.order_by("age")
    assert (first.examinee.external_id, first.examinee.name, first.age) == ("00417", "", 9)
    assert first.subtests.get().answers == [Answer("01", 1, 2.5), Answer("02", 0, None)]
    assert second.subtests.get().answers == [Answer("01", 0, None)]
    assert first.ratings.get().by_scale == {"overall": 7, "naming_speed": 3}
    assert second.ratings.get().by_scale == {"overall": 0}
    assert files() == []


@pytest.mark.parametrize(
    ("responses", "ratings", "words"),
    [
        (RESPONSES, RATINGS.replace("A,0", "A,11"), ["ratings.csv", "row 3", "11"]),
        (RESPONSES, RATINGS.replace("A,0,", "A,,5"), ["ratings.csv", "row 3", "is empty"]),
        (RESPONSES.replace("10,0", "10,maybe"), RATINGS, ["responses.csv", "row 3", "maybe"]),
        (RESPONSES + "b,10,1,1,1\n", RATINGS, ["responses.csv", "row 4"]),
    ],
    ids=["rating of 11", "no overall rating", "word for a score", "person twice"],
)
def test_a_wrong_file_names_row_and_cause(clinic, commits, files, responses, ratings, words):
    with commits():
        sample = clinic.import_sample(responses, ratings)
    page = Visitor(clinic.lead).read("sample", sample).lower()
    assert [word for word in words if word not in page] == []
    assert (counts(), files()) == (NOTHING, [])


def test_a_failure_while_saving_imports_nothing_and_is_tried_again(clinic, set_clock):
    def fail(*args, **kwargs):
        raise OSError("The disk is full.")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("screening.sittings.services.sittings_finished.send", fail)
        clinic.import_sample(RESPONSES, RATINGS)
    assert counts() == NOTHING
    set_clock(timezone.now() + timedelta(minutes=1))
    run_jobs()
    assert counts() == ONCE


def test_the_files_of_an_import_that_gave_up_can_be_removed(
    clinic, monkeypatch, set_clock, commits, files
):
    monkeypatch.setattr("screening.sittings.services.sittings_finished.send", None)
    with commits():
        sample = clinic.import_sample(RESPONSES)
        for _ in range(ATTEMPTS):
            set_clock(timezone.now() + timedelta(days=1))
            run_jobs()
        Visitor(clinic.lead).send("sample_discard", sample)
    assert files() == []


def test_an_unconfirmed_upload_is_deleted_after_a_day(clinic, set_clock, commits, files):
    sample = clinic.upload(RESPONSES)
    set_clock(timezone.now() + timedelta(hours=25))
    with commits():
        run_jobs()
    confirm_sample(sample, by=clinic.lead)
    run_jobs()
    assert (counts(), files()) == (NOTHING, [])


def test_importing_again_changes_nothing_in_any_order_of_columns(clinic):
    def mirrored(table):
        return "\n".join(",".join(line.split(",")[::-1]) for line in table.splitlines())

    for arrange in (str, str, mirrored):
        assert clinic.import_sample(arrange(RESPONSES), arrange(RATINGS)).imported_at
        assert counts() == ONCE


def test_simulated_data_is_refused_in_a_real_organisation(clinic, files):
    with pytest.raises(Refused, match="demonstration only"):
        clinic.upload(RESPONSES, real_people=False)
    assert files() == []


def test_a_withdrawal_after_the_preview_leaves_the_row_out(clinic):
    child = clinic.register(external_id="00417")
    sample = clinic.upload(RESPONSES, RATINGS)
    clinic.withdraw(child, "screening")
    confirm_sample(sample, by=clinic.lead)
    run_jobs()
    assert [sitting.examinee.external_id for sitting in Sitting.objects.all()] == ["b"]


@pytest.mark.parametrize(
    ("ours", "typed"), [("00417", "417"), ("00417", "'00417"), ("417", "417.0"), ("417", "00417")]
)
def test_an_id_that_a_spreadsheet_changed_makes_no_second_record(clinic, ours, typed):
    clinic.register(external_id=ours, purposes=())
    (fault,) = clinic.upload(RESPONSES.replace("00417", typed)).faults
    assert f'row 2: nobody has the id "{typed}", but someone has "{ours}"' in fault
    both = clinic.upload(f"person,words.01\n{ours},1\n{typed},0\n4170,1\n")
    assert (both.preview["no_consent"], both.preview["new_examinees"]) == ([2], 2)


def test_an_age_that_belongs_to_someone_else_is_a_fault(clinic):
    clinic.register(external_id="00417")
    sample = clinic.import_sample(RESPONSES.replace("00417,9", "00417,34"))
    assert "does not fit the date of birth" in sample.faults[0]


def test_ratings_made_with_a_score_in_view_enter_no_sample(clinic):
    clinic.import_sample(RESPONSES, RATINGS, ratings_source="informed")
    assert (Rating.objects.count(), list(usable_ratings(clinic.test))) == (2, [])


def test_stand_in_ratings_are_never_called_experts(clinic):
    clinic.import_sample(RESPONSES, RATINGS, ratings_source="derived", ratings_note="Reading age")
    assert origin_of(clinic.test, Sitting.objects.all(), Rating.objects.all()).ratings == "derived"


def test_an_archives_legal_basis_brings_no_later_sitting_into_a_sample(clinic):
    clinic.import_sample("person,age,words.01,words.02\na,9,1,0\nb,9,0,1\n")
    archived = set(usable_sittings(clinic.test))

    clinic.sit(Examinee.objects.get(external_id="a"))

    assert len(archived) == 2
    assert set(usable_sittings(clinic.test)) == archived
