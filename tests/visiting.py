"""Visiting pages and running jobs as the server does: from outside any organisation."""

import contextvars
import html
import re
from contextlib import contextmanager

import pypdfium2
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from records.jobs.running import run_all_due

WRITE = re.compile(r'(?:INSERT(?: OR IGNORE)? INTO|UPDATE|DELETE FROM) "(\w+)"')


def outside_any_organisation(function, *args, **kwargs):
    return contextvars.Context().run(function, *args, **kwargs)


def run_jobs():
    outside_any_organisation(run_all_due)


def url(name, *records):
    return reverse(name, args=[getattr(record, "pk", record) for record in records])


def text_of(markup):
    markup = markup if isinstance(markup, str) else markup.content.decode()
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def pages_of(pdf):
    """Each page's text on one line, from a PDF's bytes or its path."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


@contextmanager
def tables_written():
    """Gives a set that, afterwards, names the tables written to, sessions apart."""
    tables = set()
    with CaptureQueriesContext(connection) as queries:
        yield tables
    tables |= {found[1] for query in queries if (found := WRITE.match(query["sql"]))}
    tables -= {"django_session", "cache"}


class Visitor(Client):
    def __init__(self, member=None, **options):
        super().__init__(**options)
        if member:
            self.force_login(member)

    def request(self, **request):
        return outside_any_organisation(super().request, **request)

    def read(self, name, *records):
        """The text of a page, or of wherever it leads."""
        response = self.get(url(name, *records), follow=True)
        assert response.status_code == 200
        return text_of(response)

    def send(self, name, /, *records, **fields):
        """Post a form, and give the text of the page that follows."""
        response = self.post(url(name, *records), fields, follow=True)
        assert response.status_code == 200
        return text_of(response)

    def download(self, name, *records):
        return b"".join(self.get(url(name, *records)).streaming_content)
