from datetime import UTC, datetime, timedelta

from django.forms.models import model_to_dict

from records.api.authentication import holds_token
from records.api.models import ApiToken
from records.api.tokens import MOST_TOKENS, revoke_tokens_of
from records.models import AuditEntry, Member
from tests.records.api.calling import Caller, token_of
from tests.visiting import Visitor, url


def test_a_token_is_shown_once_and_an_administrator_can_revoke_it(clinic):
    owner, administrator = Visitor(clinic.staff), Visitor(clinic.administrator)
    secret = owner.post(url("api_tokens"), {"name": "Records link", "days": 30}).context["secret"]
    token = ApiToken.objects.get()
    assert secret[20:] not in str(model_to_dict(token)) + owner.read("api_tokens")
    assert "Never" in owner.read("api_tokens")
    assert "Records link" not in Visitor(clinic.lead).read("api_tokens")

    assert holds_token(f"Bearer {secret}")
    assert Caller(token=secret)("GET account/")["id"] == str(clinic.staff.pk)
    assert Caller(token=secret[:-1] + "g").refusal("GET account/")["code"] == "no_token"
    listed = administrator.read("api_tokens")
    assert f"Records link {clinic.staff.name}" in listed
    assert "Never" not in listed

    administrator.send("api_token_revoke", token)
    assert not holds_token(f"Bearer {secret}")
    logged = AuditEntry.objects.filter(record_id=token.pk).order_by("pk")
    assert [(each.action, each.member) for each in logged] == [
        ("token.made", clinic.staff),
        ("token.revoked", clinic.administrator),
    ]


def test_a_token_follows_its_member(clinic):
    caller, colleague = Caller(clinic.staff), Caller(clinic.lead)
    caller.client.force_login(clinic.diagnostician)  # a session beside it counts for nothing
    assert caller.refusal("GET rating-queue/")["code"] == "forbidden"
    Member.objects.filter(pk=clinic.staff.pk).update(roles=["diagnostician"])
    assert caller("GET rating-queue/")["results"] == []
    revoke_tokens_of(clinic.staff, by=clinic.administrator)
    assert caller.refusal("GET account/")["code"] == "no_token"
    assert colleague("GET account/")["roles"] == ["lead"]


def test_enabling_a_member_again_revives_no_token(clinic):
    caller, administrator = Caller(clinic.staff), Visitor(clinic.administrator)
    for active in ({}, {"is_active": "on"}):
        administrator.send("member", clinic.staff, name="A member", roles="staff", **active)
    assert Member.objects.get(pk=clinic.staff.pk).is_active
    assert caller.refusal("GET account/")["code"] == "no_token"


def test_tokens_and_their_requests_are_limited(clinic, settings, set_clock):
    settings.API_REQUESTS_A_MINUTE, now = 3, datetime(2030, 1, 1, 9, 0, 45, tzinfo=UTC)
    set_clock(now)
    caller, other = Caller(clinic.staff), Caller(clinic.staff)
    responses = [caller.ask("GET account/") for _ in range(4)]
    assert [each.status_code for each in responses] == [200, 200, 200, 429]
    assert responses[-1]["Retry-After"] == "15"
    assert other("GET account/")
    set_clock(now + timedelta(seconds=15))
    assert [caller.ask("GET account/").status_code for _ in range(4)] == [200, 200, 200, 429]

    for _ in range(MOST_TOKENS - 2):
        token_of(clinic.staff)
    assert "Revoke one first" in Visitor(clinic.staff).send("api_tokens", name="More", days=1)
