"""Every URL, by GET and POST, as every kind of visitor."""

import re
from http.cookies import SimpleCookie

import pytest
from django.apps import apps
from django.db import transaction
from django.db.models import Model
from django.urls import URLResolver, get_resolver
from django_scopes import ScopeError

from records.groups.limits import limit_to_groups
from records.groups.services import add_to_group, create_group
from records.models import Examinee, Group
from records.organisations.reach import is_limited
from tests.access.rows import MEMBERS
from tests.access.table import AREAS, NOT_BY_ROLE, TABLE
from tests.classes import rename_everything
from tests.visiting import Visitor, tables_written, text_of, url

pytestmark = pytest.mark.django_db

NAMES = re.compile("Ottilie|Quarrington|Peregrine")
RESULTS = re.compile("risk of dyslexia|out of 10|very high|could not be interpreted", re.I)


@pytest.fixture
def records(clinic, plain_pdfs):
    """One of everything that a URL can name."""
    known = {}
    for area in AREAS:
        if hasattr(area, "records"):
            known |= area.records(clinic, known)
    return known


def walk(member, records, only=None):
    """Make each request and undo it. Yields name, method, roles, response and tables written."""
    visitor = Visitor(member, raise_request_exception=False)
    cookies = {name: cookie.value for name, cookie in visitor.cookies.items()}
    for name, access in TABLE.items():
        address = url(name, *(records[key] for key in access.records))
        for method, fields in (("get", None), ("post", access.fields)):
            if only and only not in getattr(access, method):
                continue
            visitor.cookies = SimpleCookie(cookies)
            with transaction.atomic():
                with tables_written() as written:
                    response = getattr(visitor, method)(address, fields)
                transaction.set_rollback(True)
            if response.streaming:
                b"".join(response.streaming_content)
            yield name, method, getattr(access, method), response, written


def outcome(name, response):
    to_sign_in = response.get("Location", "").startswith(url("account_login"))
    if to_sign_in and name != "account_logout":
        return "sign in"
    return "served" if response.status_code in (200, 302) else response.status_code


def shown(response):
    is_page = not response.streaming and "html" in response.get("Content-Type", "")
    return text_of(response) if is_page else ""


def url_names(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from url_names(pattern.url_patterns)
        else:
            yield pattern.name


def test_every_url_is_in_the_table():
    assert sorted(url_names(get_resolver().url_patterns), key=str) == sorted(TABLE | NOT_BY_ROLE)


@pytest.mark.parametrize("role", sorted(MEMBERS))
def test_a_role_reaches_only_its_own_pages(clinic, records, role):
    hidden = {"lead": [NAMES], "administrator": [NAMES, RESULTS]}.get(role, [])
    faults, seen = [], ""
    for name, method, roles, response, written in walk(getattr(clinic, role), records):
        expected = ["served"] if role in roles else [403] if roles else [403, 405]
        if outcome(name, response) not in expected:
            faults.append(f"{method} {name}: {response.status_code}, not {expected}")
        if role not in roles and (written or NAMES.search(shown(response))):
            faults.append(f"{method} {name}: refused, yet showed a name or wrote {written}")
        if any(secret.search(shown(response)) for secret in hidden):
            faults.append(f"{method} {name}: shows what the role may not see")
        seen += shown(response)
    assert faults == []
    assert hidden or (NAMES.search(seen) and RESULTS.search(seen))


def test_another_organisation_sees_and_changes_nothing(clinic, other_clinic, records):
    ours = re.compile(f"{NAMES.pattern}|Hill Clinic|head@hill|Battery|responses.csv")
    faults = []
    for name, method, roles, response, written in walk(other_clinic.hire(*MEMBERS), records):
        if any(record.endswith("token") for record in TABLE[name].records):
            continue
        expected = 405 if not roles else 404 if TABLE[name].records else "served"
        if outcome(name, response) != expected or (written and expected != "served"):
            faults.append(f"{method} {name}: {response.status_code}, wrote {written}")
        if ours.search(shown(response)):
            faults.append(f"{method} {name}: shows the other organisation's records")
    assert faults == []


def test_a_member_limited_to_groups_reaches_all_inside_them_and_nothing_outside(clinic, records):
    everyone, teacher = list(Examinee.objects.all()), clinic.hire("staff", "lead")
    Group.objects.update(name="Farside")
    outside = re.compile("|".join([NAMES.pattern, "Farside", *(e.reference for e in everyone)]))
    own = create_group("Own class", by=clinic.staff)
    add_to_group(own, [clinic.register(given_name="Ida", family_name="Inside")], by=clinic.staff)
    own.examinees.get().guardianships.all().delete()
    limit_to_groups(teacher, [own], by=clinic.administrator)
    faults, seen = [], ""
    for name, method, roles, response, written in walk(teacher, records):
        named = [records[key] for key in TABLE[name].records]
        if any(isinstance(each, Model) and is_limited(type(each)) for each in named):
            expected = [404] if "staff" in roles else [403, 405]
            if "lead" not in roles and (outcome(name, response) not in expected or written):
                faults.append(f"{method} {name}: {response.status_code}, wrote {written}")
        elif response.status_code >= 500 or (
            roles & {"staff", "lead"} and not named and outcome(name, response) != "served"
        ):
            faults.append(f"{method} {name}: {response.status_code}")
        if found := outside.search(shown(response)):
            faults.append(f"{method} {name}: shows {found[0]}, which is outside")
        seen += shown(response)
    assert "Ida Inside" in seen

    add_to_group(own, everyone, by=clinic.staff)
    limit_to_groups(clinic.staff, list(Group.objects.all()), by=clinic.administrator)
    for name, method, _, response, _ in walk(clinic.staff, records, only="staff"):
        if outcome(name, response) != "served":
            faults.append(f"{method} {name}: {response.status_code} inside their groups")
    assert faults == []


@pytest.mark.thorough
def test_any_name_is_plain_text_on_every_page(clinic, records):
    name, naming = rename_everything(), set()
    for page, _, _, response, _ in walk(clinic.hire(*MEMBERS), records):
        assert response.status_code < 500, page
        if text := shown(response):
            assert not re.search("<b>x|&amp;(lt|#x27);", response.text), page
            naming |= {page} if name in text else set()
    assert {"case", "group", "office_student", "audit"} <= naming


def test_a_form_about_one_person_says_whom(clinic, records):
    """With two tabs open, nothing else tells one child's form from another's."""
    unnamed = []
    for name, access in TABLE.items():
        named = [records[key] for key in access.records]
        subjects = (getattr(each, "examinee", each) for each in named)
        person = next((each for each in subjects if isinstance(each, Examinee)), None)
        if person and access.get and access.post:
            visitor = Visitor(getattr(clinic, min(access.get)))
            response = visitor.get(url(name, *named))
            known_as = (person.given_name, person.reference, str(named[0]), named[0].reference)
            if response.status_code == 200 and not any(e in shown(response) for e in known_as):
                unnamed.append(name)
    assert unnamed == ["recording_setup_add", "recording_show"]  # which are about a text


def test_someone_signed_out_is_sent_to_sign_in(records):
    faults = []
    for name, method, roles, response, written in walk(None, records):
        expected = ["served"] if "signed out" in roles else ["sign in"]
        if outcome(name, response) not in expected + ([] if roles else [405]) or written:
            faults.append(f"{method} {name}: {response.status_code}, wrote {written}")
    assert faults == []


def test_no_role_opens_an_examinees_pages(clinic, other_clinic, records):
    for member in (None, clinic.hire(*MEMBERS), other_clinic.hire(*MEMBERS)):
        for name, (named, refusal) in NOT_BY_ROLE.items():
            address = url(name, *(records[key] for key in named))
            visitor = Visitor(member)
            with tables_written() as written:
                responses = [visitor.get(address), visitor.post(address, {"me": "yes"})]
            assert {response.status_code for response in responses} - {405} == {refusal}, name
            assert not written
            assert not any(NAMES.search(shown(response)) for response in responses)


def test_a_query_without_an_organisation_raises():
    ours = ("records", "screening", "psychometrics", "eyetracking", "recommendations", "reports")
    unscoped = []
    for model in (model for app in ours for model in apps.get_app_config(app).get_models()):
        try:
            model.objects.count()
        except ScopeError:
            continue
        unscoped.append(model.__name__)
    assert sorted(unscoped) == ["Member", "Organisation"]
