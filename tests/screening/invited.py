"""An invited examinee, and their browser's side of the protocol."""

import json

from screening.invitations.services import invite
from screening.player.sittings import begin
from screening.player.views import KEYS
from screening.versions.publishing import built_in_test, package_of
from tests.visiting import Visitor, url


class Invited:
    def __init__(self, clinic, examinee=None, kind="battery", language="en", **options):
        self.test = built_in_test(clinic.organisation, kind, language)
        self.examinee = examinee or clinic.register()
        self.ways = invite(self.examinee, self.test, **options, by=clinic.staff)
        self.invitation = self.ways.invitation
        self.browser = Visitor()

    def open_link(self):
        return self.browser.get(self.ways.link, follow=True)

    def press(self, **fields):
        return self.browser.post(url("welcome", self.invitation), fields, follow=True)

    def begin(self):
        self.sitting = begin(self.invitation, device="tablet")
        self.items = package_of(self.test.pk).content.columns(self.sitting.form)
        return self

    def right(self, name, **changes):
        response = self.items[name].right_response()
        return {"item": name, "outcome": "answered", "response": response, "ms": 900} | changes

    def send(self, answers, key=None):
        body = json.dumps({"key": key or KEYS.sign(str(self.sitting.pk)), "answers": answers})
        return self.browser.post(url("answers"), body, content_type="application/json")

    def finish(self):
        assert self.send([self.right(name) for name in self.items]).json()["finished"]
        self.sitting.refresh_from_db()
        return self.sitting
