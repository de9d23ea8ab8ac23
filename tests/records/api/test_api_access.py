"""Every operation, as every kind of caller."""

import json
import re
from datetime import timedelta
from functools import cache

import pytest
from django.db import transaction
from django.utils import timezone
from jsonschema import Draft202012Validator

from records.api.models import ApiToken
from records.api.tokens import live_tokens, revoke_token
from records.groups.limits import limit_to_groups
from records.groups.services import create_group
from records.models import Examinee, Member
from records.organisations.workplace import working_in
from tests.access.rows import MEMBERS
from tests.classes import rename_everything
from tests.records.api.calling import Caller, described
from tests.records.api.operations import USES
from tests.visiting import tables_written

NAMES = re.compile("Ottilie|Quarrington|Peregrine")
RESULTS = re.compile('"(range|overall|findings|html)"')


@cache
def operations():
    return {
        parts["operationId"]: (method.upper(), address.removeprefix("/api/v1/"), parts)
        for address, methods in described()["paths"].items()
        for method, parts in methods.items()
        if address.startswith("/api/v1/")
    }


def walk(caller, known, names=USES):
    """Make each request and undo it. Yields name, response, its text and the tables written."""
    for name in names:
        use, (method, address, parts) = USES[name], operations()[name]
        address = address.format(id=use.record and known[use.record].pk)
        body = use.body(known) if callable(use.body) else use.body
        with transaction.atomic():
            with tables_written() as written:
                response = caller.ask(f"{method} {address}?{use.query.format(**known)}", body)
            transaction.set_rollback(True)
        is_json = not response.streaming and response.content
        b"".join(response.streaming_content if response.streaming else ())
        check_against_document(name, parts, response)
        yield name, response, response.text if is_json else "", written - {"records_apitoken"}


def check_against_document(name, parts, response):
    content = parts["responses"][str(response.status_code)].get("content", {})
    if "application/json" in content:
        schema = content["application/json"]["schema"] | {"components": described()["components"]}
        faults = Draft202012Validator(schema).iter_errors(response.json())
        assert [(name, fault.json_path, fault.message) for fault in faults] == []


def ids_of(known):
    return re.compile("|".join(str(each.pk) for each in known.values() if hasattr(each, "pk")))


def test_every_operation_is_in_the_table():
    assert sorted(operations()) == sorted(USES)


def test_a_role_reaches_only_its_own_operations(clinic, known):
    faults = []
    for role in sorted(MEMBERS):
        hidden = [NAMES, RESULTS] if role == "administrator" else [NAMES] * (role == "lead")
        seen = ""
        for name, response, text, written in walk(Caller(getattr(clinic, role)), known):
            allowed = role in USES[name].roles
            if not (response.status_code < 300 if allowed else response.status_code == 403):
                faults.append(f"{role} {name}: {response.status_code} {text[:200]}")
            if not allowed and (written or NAMES.search(text)):
                faults.append(f"{role} {name}: refused, yet showed a name or wrote {written}")
            if any(secret.search(text) for secret in hidden):
                faults.append(f"{role} {name}: shows what the role may not see")
            if NAMES.search(text) and "records_auditentry" not in written:
                faults.append(f"{role} {name}: shows a name, and is not audited")
            seen += text
        assert hidden or (NAMES.search(seen) and RESULTS.search(seen))
    assert faults == []


@pytest.mark.thorough
def test_any_name_is_plain_text_in_every_answer(clinic, known):
    name, naming = rename_everything(), []
    for operation, response, text, _ in walk(Caller(clinic.hire(*MEMBERS)), known):
        assert response.status_code < 500, operation
        if text:
            assert response["Content-Type"] == "application/json"
            values = json.loads(text, object_hook=lambda part: part | {"html": ""})
            assert "&lt;b" not in str(values), operation
            naming += [operation] * (json.dumps(name) in text)
    assert len(naming) > 5


def test_outsiders_see_and_change_nothing(clinic, other_clinic, known):
    with working_in(other_clinic.organisation):
        theirs = create_group("4B", by=other_clinic.staff)
    teacher, own = clinic.hire("staff"), create_group("6A", by=clinic.staff)
    limit_to_groups(teacher, [own], by=clinic.administrator)
    for_all = ("text", "battery", "test")
    personal = ids_of({name: each for name, each in known.items() if name not in for_all})
    faults = []
    for member, group, ours in (
        (other_clinic.hire(*MEMBERS), theirs, ids_of(known)),
        (teacher, own, personal),
    ):
        for name, response, text, written in walk(Caller(member), known | {"any": group.pk}):
            use, status = USES[name], response.status_code
            refusal = 403 if use.roles.isdisjoint(member.roles) else 404 if use.record else None
            if (status != refusal or written) if refusal else status >= 300:
                faults.append(f"{member.roles} {name}: {status} {text[:200]}, wrote {written}")
            if NAMES.search(text) or ours.search(text):
                faults.append(f"{member.roles} {name}: shows a record that is not theirs")
    assert faults == []

    student = clinic.register(given_name="Wilhelmina")
    Examinee.objects.filter(pk=student.pk).update(office_only=True)
    theirs = {"examinee": student, "guardianship": student.guardianships.get()}
    caller = Caller(clinic.hire("staff", "diagnostician"))
    names = [name for name, use in USES.items() if use.record in theirs or "examinees" in name]
    for name, response, text, _ in walk(caller, known | theirs, names):
        assert "Wilhelmina" not in text
        assert response.status_code == (404 if USES[name].record else 200), name


def test_nothing_opens_without_a_living_token(clinic, known):
    member = clinic.hire(*MEMBERS)
    expired = Caller(member)
    ApiToken.objects.update(expiry=timezone.now() - timedelta(seconds=1))
    revoked = Caller(member)
    revoke_token(live_tokens().get(), by=clinic.administrator)
    disabled = Caller(clinic.lead)
    Member.objects.filter(pk=clinic.lead.pk).update(is_active=False)
    signed_in = Caller()
    signed_in.client.force_login(member)
    for caller in (Caller(), signed_in, revoked):
        outcomes = {(each.status_code, *written) for _, each, _, written in walk(caller, known)}
        assert outcomes == {(401,)}
    for caller in (expired, disabled, Caller(token="lexiscope_\xe9\xff")):
        assert caller.refusal("GET account/")["code"] == "no_token"
