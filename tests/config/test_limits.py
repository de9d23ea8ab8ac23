"""Past a limit, each way in refuses with words that name it. The readers have their own tests."""

from types import SimpleNamespace

import pytest
from django import forms
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.urls import get_resolver

from eyetracking.recordings.forms import UploadForm as GazeUpload
from records.models import Examinee
from tests.eyetracking.recorded import a_setup
from tests.records.api.calling import Caller
from tests.screening.invited import Invited
from tests.visiting import Visitor, text_of, url


def kinds_of(base):
    return {base}.union(*map(kinds_of, base.__subclasses__()))


def test_every_file_field_has_a_limit_that_the_browser_is_told():
    assert get_resolver().url_patterns  # which imports every form
    fields = {
        field
        for form in kinds_of(forms.BaseForm) - {GazeUpload}  # its view checks before reading
        for field in getattr(form, "base_fields", {}).values()
        if isinstance(field, forms.FileField)
    }
    assert len(fields) > 10
    for field in fields:
        markup = str(type("Form", (forms.Form,), {"file": field})()["file"])
        most = int(markup.partition('data-most-bytes="')[2].partition('"')[0])
        field.clean(SimpleNamespace(name="a.pdf", size=most))
        with pytest.raises(ValidationError, match=f"limit of {most // 2**20} MB"):
            field.clean(SimpleNamespace(name="a.pdf", size=most + 1))


def table(header, row, rows):
    return "\n".join([header, *(row.format(number) for number in range(rows))])


def test_a_table_with_a_row_too_many_is_refused(clinic):
    def page(name, text, *records, **fields):
        file = ContentFile(text.encode(), "a.csv")
        return Visitor(clinic.staff).send(name, *records, file=file, **fields)

    assert "limit of 25,000 rows" in page("roster_upload", table("Id,Name", "{},Bo Li", 25_001))
    assert "limit of 25,000 rows" in page("outside_upload", table("Id,History", "{},Late", 25_001))
    boxes, screen = table("word,x,y,w,h", "a,1,1,9,9", 1501), {"width": 800, "height": 600}
    assert "limit of 1,500 rows" in page("gaze_setup_words", boxes, a_setup(clinic), **screen)
    battery = clinic.upload(table("person,words.01", "{},1", 25_001))
    assert "limit of 25,000 rows" in battery.faults[0]
    plays = table("person,Age,Clicks1,Hits1,Misses1", "{},9,3,2,1", 10_001)
    assert "limit of 10,000 rows" in clinic.upload(plays, kind="game", test_name="A game").faults[0]
    assert not Examinee.objects.exists()


@pytest.mark.parametrize(
    ("fields", "limit"),
    [
        (lambda: {"name": "a" * 5_000_001}, "5 MB"),
        (lambda: {"name": ["a"] * 10_001}, "10,000 fields"),
        (lambda: {"file": [ContentFile(b"a", "a.csv") for _ in range(101)]}, "100 files"),
    ],
)
def test_a_form_that_holds_too_much_is_refused(clinic, fields, limit):
    page = Visitor(clinic.staff).post(url("roster_upload"), fields())
    answer = Caller(clinic.staff).client.post("/api/v1/rosters/", fields())
    assert (page.status_code, answer.status_code) == (413, 413)
    assert f"limit of {limit}" in text_of(page)
    assert f"limit of {limit}" in answer.json()["detail"]


def test_a_delivery_has_room_for_a_whole_sitting_and_no_more_than_its_limit(clinic):
    child = Invited(clinic).begin()
    refusal = child.send([child.right(next(iter(child.items)))] * 1001)
    assert (refusal.status_code, "1000" in refusal.json()["error"]) == (400, True)
    assert 2 * len(child.test.items) < 1000
