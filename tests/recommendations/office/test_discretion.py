import re

import pypdfium2
import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from recommendations.models import Accommodation, Course, Office, Student, Term
from recommendations.office.discretion import check_wording, reveals
from recommendations.office.letters.sending import send_now
from recommendations.office.students.services import add_note
from reports.services import share_with_office
from tests.recommendations.office.desk import acknowledge_all
from tests.visiting import Visitor, pages_of, run_jobs, url

AROUND = st.lists(st.sampled_from("aZ9 _-\n\u0301\u200d李ß")).map("".join)
# Written apart from the product's own list, so that a gap in that list shows.
TELLING = re.compile(
    r"d[yi]sl[eé]|diagn|lexiscope|screening|cribado|risk|riesgo|score|puntuaci|percentil"
    r"|out of 10|8\.7|WISC|assessor|reading difficult|provisional|evidence",
    re.I,
)
RANDOM = re.compile(r"\b[A-Za-z0-9]{64}\b")  # a CSRF token, which may spell anything


@pytest.mark.parametrize(
    "text",
    [
        *("Dyslexia", "dyslexic", "DISLEXIA", "disléxico", "Dyslectisch", "OpenDyslexic"),
        *(
            "d y s l e x i a",
            "dys-lexia",
            "dys\u200blexia",
            "ｄｙｓｌｅｘｉａ",
            "dуslехia",
            "dys1exia",
        ),
        *("my_dyslexia_centre", "has ADHD", "TDAH", "Specific learning disability", "Diagnóstico"),
    ],
)
def test_a_condition_is_found_however_it_is_spelt(text):
    assert reveals(text)


@pytest.mark.parametrize("name", ["Gladys Leclerc", "Juan Bautista", "Addison Sordo", "李明"])
def test_ordinary_names_pass(name):
    assert not reveals(name)


@settings(max_examples=50)
@given(AROUND, st.sampled_from(["dyslexia", "Disléxica", "DYSLEXIC"]), AROUND)
def test_no_surrounding_text_hides_the_word(before, word, after):
    assert reveals(before + word + after)


@pytest.mark.parametrize("text", ["Scored 8.7", "Eight, by her score", "Nivel ８", "At high risk"])
def test_wording_cannot_carry_a_result(text):
    with pytest.raises(ValidationError):
        check_wording(text)


def test_forms_refuse_what_would_give_it_away(desk):
    entry = {"name_en": "A dyslexia font", "kind": "course"}
    assert "must not name" in desk.browser.send(
        "office_entry_add", **entry, wording_en="Use a font", wording_es="Letra para dislexia"
    )
    assert "Saved" in desk.browser.send("office_entry_add", **entry, wording_en="Use a plain font")
    settings = {"name": "Dyslexia Centre", "language": "en", "year_starts": 8}
    assert "must not name" in desk.browser.send("office_settings", **settings)


@pytest.mark.parametrize("language", ["en", "es"])
def test_nothing_that_leaves_the_office_gives_it_away(
    clinic, desk, mailbox, settings, plain_pdfs, language
):
    """Every text is tainted, past the forms' checks, and every entry is granted."""
    clinic.set_policies(name="Dyslexia Centre")
    settings.DEFAULT_FROM_EMAIL = "Dyslexia Centre <office@dyslexia.example>"
    tainted = {"name": "Centro de Dislexia", "contact": "help@uni.example", "language": language}
    Office.objects.update(**tainted)
    Accommodation.objects.filter(code="slides").update(name_en="Dyslexia", name_es="Dislexia")
    Accommodation.objects.filter(code="seating").update(
        wording_en="Scored 8.7 out of 10", wording_es="Es disléxica"
    )
    report = clinic.signed_report(clinic.register(external_id="S77", email="o@uni.example"))
    share_with_office(report, shared=True, by=clinic.staff)
    Student.objects.update(name="Ottilie (dyslexic)")
    student = Student.objects.get()
    add_note(student, "WISC percentile 3", by=desk.adviser)
    everything = Accommodation.objects.values_list("code", flat=True)
    desk.plan(student, *everything, until=desk.day(30), message="Your dyslexia score is 8.7")
    desk.enrol(student, title="Dyslexia in schools", name="Dr Roe, dyslexia tutor")
    desk.enrol(student, "DISLEXIA1")
    Term.objects.update(name="Dyslexia term")
    desk.tell(student)
    send_now(by=desk.adviser)
    run_jobs()
    (digest,) = mailbox.to("bio@uni.example")
    token = re.search(r"/letters/([^/]+)", digest.get_content())[1]
    page = Visitor().get(url("instructor_page", token)).content.decode()
    acknowledged = acknowledge_all(token)
    desk.tell(student, "BIO101")
    download = Visitor().get(url("instructor_pdf", token))
    pdf = b"".join(download.streaming_content)
    printed = desk.browser.post(url("office_letters_print")).content.decode()
    desk.upload(
        "office_exams_import",
        f"course,paper,date,start,minutes\nBIO101,Dyslexia,{desk.day(9)},9:00,60",
    )
    outputs = {
        "e-mails": "".join(f"{each.items()} {each.get_content()}" for each in mailbox.messages),
        "page": page + acknowledged + Visitor().get(url("instructor_page", token)).content.decode(),
        "closed page": Visitor().get(url("instructor_page", "x")).content.decode(),
        "PDF": " ".join(pages_of(pdf)),
        "PDF's metadata": f"{pypdfium2.PdfDocument(pdf).get_metadata_dict()} {download.headers}",
        "printed": printed,
        "exam list": desk.browser.post(url("office_exams_export", desk.term)).content.decode(),
    }
    found = {name: TELLING.findall(RANDOM.sub("", text)) for name, text in outputs.items()}
    assert found == {name: [] for name in outputs}
    for name in ("page", "PDF", "exam list"):
        assert "S77" in outputs[name]
        assert re.search(r"25 ?% (extra|de tiempo)", outputs[name])
    assert mailbox.to("o@uni.example")
    assert not re.search("S77|Ottilie|BIO101|extra time", outputs["e-mails"])
    assert TELLING.search(Visitor().read("own_page", desk.token(student)))
    assert Course.objects.filter(title__contains="Dyslexia").exists()


def test_a_telling_web_address_is_never_sent(desk, mailbox, settings):
    settings.PUBLIC_URL = "https://dyslexia.uni.example"
    desk.with_letter()
    send_now(by=desk.adviser)
    run_jobs()
    assert mailbox.to("bio@uni.example") == []
    assert "LEXISCOPE_URL" in desk.browser.read("office")
