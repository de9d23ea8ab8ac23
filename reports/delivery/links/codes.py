"""The code that a report's link asks for. Whoever has the link guesses it once in 100,000."""

import secrets
import unicodedata
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from records.audit import log as audit
from records.errors import Refused
from reports.delivery.words import WORDS
from reports.models import ReportLink

DIGITS = 6
TRIES_IN_A_ROW, WAIT_MINUTES, MOST_WRONG = 3, 5, 10
_SALT = "reports.delivery.links.codes"  # every stored code rests on it, wherever this file is


def set_code(link: ReportLink) -> str:
    code = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
    link.code_hash = _hashed(link, code)
    return f"{code[:3]} {code[3:]}"


def check_code(link: ReportLink, typed: str) -> None:
    """Refuse, in the recipient's words, unless it is right. Call it outside a transaction."""
    code = "".join(str(unicodedata.decimal(each, each)) for each in typed if each.isalnum())
    if len(code) != DIGITS or not code.isdecimal():
        raise Refused(WORDS["not_a_code"], field="code")  # no code looks like this, so no guess
    if fault := _try(link, code):
        raise Refused(fault, field="code")


@transaction.atomic
def _try(link: ReportLink, code: str) -> str:
    """What is wrong, if anything. The row is locked, so guesses made together all count."""
    link.refresh_from_db(from_queryset=ReportLink.objects.select_for_update(of=["self"]))
    now, wait = timezone.now(), str(WORDS["wait"]).format(minutes=WAIT_MINUTES)
    if link.closed_because:
        return str(WORDS["closed"])
    if link.next_try_at and now < link.next_try_at:
        return wait
    if constant_time_compare(_hashed(link, code), link.code_hash):
        return ""
    link.wrong_codes += 1
    left, must_wait = MOST_WRONG - link.wrong_codes, link.wrong_codes % TRIES_IN_A_ROW == 0
    link.next_try_at = now + timedelta(minutes=WAIT_MINUTES) if must_wait else None
    link.closed_because = "" if left else ReportLink.End.LOCKED
    link.save(update_fields=["wrong_codes", "next_try_at", "closed_because"])
    audit.record(None, "report_link.code_refused" if left else "report_link.locked", link)
    if not left:
        return str(WORDS["locked"])
    return wait if must_wait else str(WORDS["wrong"]).format(left=left)


def _hashed(link: ReportLink, code: str) -> str:
    # A plain hash of so short a code could be reversed from a copy of the database.
    return salted_hmac(_SALT, f"{link.pk} {code}", algorithm="sha256").hexdigest()
