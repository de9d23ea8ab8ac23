"""The API's pages. No session opens an operation: tests/records/api walks those with tokens."""

from records.api.tokens import live_tokens, make_token
from reports.api.urls import OPERATIONS
from tests.access.rows import ADMINISTRATOR, ANYONE, MEMBERS, button, form, page

TABLE = {
    "api_tokens": form(MEMBERS, name="A program", days=30),
    "api_token_revoke": button(ADMINISTRATOR, "api key"),
    "api_docs": page(ANYONE),
    "api_document": page(ANYONE),
}

NOT_BY_ROLE = {
    each.name: (("examinee",) * len(each.pattern.converters), 401) for each in OPERATIONS
}


def records(clinic, known):
    make_token(name="A notebook", days=1, by=clinic.administrator)
    return {"api key": live_tokens().get()}
