"""An invited examinee of the demonstration, and what the server holds of their sitting."""

from uuid import uuid4

from tests.browser.player.battery import CONTENT, all_right


class Invited:
    def __init__(
        self, site, *, age=7.5, name="Robin Example", consented=True, content=CONTENT, form=""
    ):
        self.site, self.name, self.form = site, name, content.form_for(age, form).name
        self.content = content
        self.id, self.link, self.code, self.case = site.run(
            """
            from demo import accounts, cases
            from screening.invitations.services import invite
            from screening.versions.publishing import built_in_test
            cases.register(key, cases.Case(name, age, profile=(5,) * 6 if consented else ()))
            examinee = Examinee.objects.get(external_id=key)
            ways = invite(
                examinee,
                built_in_test(organisation, kind, language),
                form=form,
                guardianship=None if consented else examinee.guardianships.first(),
                by=accounts.member("staff"),
            )
            ways.invitation.pk, ways.link, ways.code, ways.invitation.get_absolute_url()
            """,
            key=uuid4().hex[:12],
            name=name,
            kind=content.test,
            language=content.language,
            form=form,
            age=age + 0.01,  # never a day short of a birthday
            consented=consented,
        )
        self.link = self.link[self.link.index("/link/") :]
        self.arranged = set()

    def run(self, source, **names):
        """Run a snippet that knows `invitation`, `examinee` and `sitting`."""
        self.site.run(
            """
            invitation = Invitation.objects.get(pk=pk)
            examinee, sitting = invitation.examinee, invitation.sitting
            """,
            pk=self.id,
        )
        return self.site.run(source, **names)

    def with_only(self, left, script=None):
        """Begin the sitting, and answer on the server every item but these."""
        script = script or all_right()
        self.arranged = self.content.columns(self.form).keys() - set(left)
        self.run(
            """
            from screening.player.sittings import Delivered, begin, deliver
            deliver(begin(invitation, device="tablet"), [Delivered(**each) for each in earlier])
            """,
            earlier=[script[name] for name in self.arranged],
        )
        return self

    def answers(self):
        """Each stored answer that came from a browser, in the order of the form."""
        rows = self.run("""
            [
                (f"{row.subtest}.{answer.item}", answer._asdict())
                for row in sitting.subtests.all()
                for answer in row.answers
            ]
        """)
        stored = dict(rows)
        assert len(stored) == len(rows), "An item is stored twice."
        order = self.content.columns()
        return {name: stored[name] for name in order if name in stored.keys() - self.arranged}

    def marks(self):
        """The score and the seconds of each of those answers."""
        return {name: (each["score"], each["seconds"]) for name, each in self.answers().items()}

    def state(self):
        return self.run("sitting and sitting.state")
