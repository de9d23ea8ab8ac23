"""The main job by the API alone, as the example in the docs does it."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np
import requests

from reports.models import Report
from screening.models import Rating
from tests import simulation
from tests.clinic import LAST_YEAR
from tests.records.api.calling import token_of
from tests.visiting import Visitor, pages_of, run_jobs

DOCS = Path(__file__).parents[3] / "docs" / "api.md"


def send_to_django(adapter, request, **options):
    headers = dict(request.headers)
    kind = headers.pop("Content-Type", "")
    answer = Visitor().generic(
        request.method, request.path_url, request.body or "", kind, headers=headers
    )
    response = requests.Response()
    response.status_code, response.raw = answer.status_code, BytesIO(answer.getvalue())
    response.headers.update(answer.headers)
    return response


def write_files(folder):
    """A child of seven becomes 00417, and loses their ratings."""
    cohort = simulation.cohort()
    person = cohort.responses.persons[np.abs(cohort.responses.ages - 7.5).argmin()]
    responses, rated = simulation.as_files(cohort.responses, cohort.ratings)
    (folder / "responses.csv").write_text(responses.replace(f"\n{person},", "\n00417,"))
    (folder / "ratings.csv").write_text(re.sub(f"\n{person},.*", "", rated))


def test_the_example_goes_from_registration_to_a_signed_pdf(clinic, monkeypatch, tmp_path):
    member = clinic.hire("staff", "diagnostician", "lead")
    clinic.set_policies(second_rating_share=0)
    write_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEXISCOPE_URL", "http://testserver")
    monkeypatch.setenv("LEXISCOPE_TOKEN", token_of(member))
    monkeypatch.setattr("requests.adapters.HTTPAdapter.send", send_to_django)
    waits = iter(range(8))
    monkeypatch.setattr("time.sleep", lambda seconds: (next(waits), run_jobs()))

    example = re.search("```python\n(.*?)```", DOCS.read_text("utf-8"), re.S)[1]
    exec(example.replace("2017-03-14", f"{LAST_YEAR.year - 8}-03-14"), {})  # she stays a child

    report = Report.objects.get(state="signed")
    assert (report.examinee.name, report.signed_by) == ("Zoë", member)
    assert report.content["basis"] == "score"
    assert Rating.objects.get(member=member).blind
    printed = " ".join(pages_of((tmp_path / "report.pdf").read_bytes()))
    assert all(words in printed for words in ("Zoë", "Seen with her father.", member.name))
    assert "draft" not in printed.lower()
