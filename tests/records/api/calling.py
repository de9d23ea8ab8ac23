"""Calling the API as a program does."""

import json
from functools import cache

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from records.api.tokens import make_token
from records.organisations.workplace import working_in
from tests.visiting import Visitor, text_of


def token_of(member):
    with working_in(member.organisation):
        return make_token(name="A test", days=1, by=member)


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


@cache
def described():
    from records.api.document import document

    return json.loads(document())


class Caller:
    def __init__(self, member=None, *, token=None):
        self.token = token or (member and token_of(member))
        self.client = Visitor(
            headers={"authorization": f"Bearer {self.token}"} if self.token else {}
        )

    def ask(self, line, body=None, **headers):
        """The response to a line such as "GET examinees/". A body with a file goes as multipart."""
        method, address = line.split()
        kind, data = "application/json", body
        if isinstance(body, dict):
            files = [each for each in body.values() if isinstance(each, SimpleUploadedFile)]
            data = json.dumps(body, default=lambda value: str(getattr(value, "pk", value)))
            if files:
                for file in files:
                    file.seek(0)
                kind, data = MULTIPART_CONTENT, encode_multipart(BOUNDARY, body)
        return self.client.generic(method, f"/api/v1/{address}", data or "", kind, headers=headers)

    def __call__(self, line, **body):
        """The answer to a request that must succeed."""
        response = self.ask(line, body or None)
        assert response.status_code < 300, text_of(response)
        if response.streaming:
            return b"".join(response.streaming_content)
        return response.json() if response.content else None

    def refusal(self, line, **body):
        response = self.ask(line, body or None)
        assert response.status_code >= 400, text_of(response)
        return response.json()
