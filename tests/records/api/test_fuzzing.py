"""schemathesis sends every operation sound and broken requests, about records that exist.

API_FUZZ_EXAMPLES and API_FUZZ_SEED make a longer or another run.
"""

import os
from collections import Counter, defaultdict
from uuid import UUID

import hypothesis
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction

from screening.models import Sitting
from screening.ratings.blindness import expose
from tests.access.rows import MEMBERS
from tests.eyetracking.feeding import Live
from tests.records.api.calling import described, token_of
from tests.records.api.operations import USES, Use
from tests.visiting import outside_any_organisation

EXAMPLES = int(os.environ.get("API_FUZZ_EXAMPLES", 4))
SEED = int(os.environ.get("API_FUZZ_SEED", 0))
REAL = ("guardianship", "group", "test", "given", "examinees", "seen", "to", "item")
SOURCE = {"format": "Table", "units": "pixels"}
LIVE = {
    "count_samples": Use(set()),
    "add_samples": Use(
        set(), body={"number": 0, "source": SOURCE, "seconds": [0], "x": [1], "y": [1]}
    ),
}


@pytest.fixture
def application():
    """As in Django's own test client, a request must leave the test's connection open."""
    handler = WSGIHandler()
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield lambda *arguments: outside_any_organisation(handler, *arguments)
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def plain(value):
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, SimpleUploadedFile):
        return value.open().read()
    return str(value) if isinstance(value, UUID) else value


def make_real(case, use, known, turn):
    """Random ids would all be 404s, and random bodies would not get past the forms.

    Sound requests take turns: the table's body, that with one random field, and a random body
    with real ids and digests. A broken request has no turn.
    """
    if use.record:
        case.path_parameters = {"id": str(known[use.record].pk)}
    if turn is None or not isinstance(case.body, dict):
        return
    body = use.body(known) if callable(use.body) else use.body or {}
    sound = {name: plain(value) for name, value in body.items()}
    if turn % 3 == 2:
        case.body |= {name: value for name, value in sound.items() if name in REAL}
    else:
        case.body = sound | dict(list(case.body.items())[-1:] if turn % 3 else ())


@pytest.mark.thorough
def test_no_request_breaks_the_server_or_the_document(clinic, known, application, settings):
    import schemathesis
    from schemathesis import GenerationMode
    from schemathesis.specs.openapi import checks

    settings.API_REQUESTS_A_MINUTE = 10**9
    schema = schemathesis.openapi.from_dict(described())
    schema.app = application
    schema.config.generation.update(with_security_parameters=False)  # or it drops the token
    member = clinic.hire(*MEMBERS)
    expose(member, *Sitting.objects.all())  # or results would be refused unread
    tokens = dict.fromkeys(USES, token_of(member)) | dict.fromkeys(LIVE, Live(clinic).token)
    conformance = [
        schemathesis.checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    statuses = defaultdict(Counter)

    def fuzz(operation, name, mode):
        use, headers = (USES | LIVE)[name], {"Authorization": f"Bearer {tokens[name]}"}

        @hypothesis.seed(SEED)
        @hypothesis.settings(
            max_examples=EXAMPLES,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(operation.as_strategy(generation_mode=mode))
        def send(case):
            turn = statuses[name].total() if mode == GenerationMode.POSITIVE else None
            make_real(case, use, known, turn)
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            statuses[name][response.status_code] += 1
            case.validate_response(response, checks=conformance)

        send()

    for found in schema.get_all_operations():
        operation = found.ok()
        name = operation.definition.raw["operationId"]
        fuzz(operation, name, GenerationMode.POSITIVE)
        if (USES | LIVE)[name].body or len(operation.query):
            fuzz(operation, name, GenerationMode.NEGATIVE)

    print(sorted(sum(statuses.values(), Counter()).items()))
    unreached = {
        name: dict(found)
        for name, found in statuses.items()
        if min(found) >= 300 or found.keys() & {401, 403, 404}
    }
    assert unreached == {}
