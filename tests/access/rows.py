"""The words in which the table of access is written."""

from dataclasses import dataclass, field

ADMINISTRATOR, STAFF, DIAGNOSTICIAN = {"administrator"}, {"staff"}, {"diagnostician"}
LEAD, ADVISER = {"lead"}, {"adviser"}
CLINICAL, MODELLERS = STAFF | DIAGNOSTICIAN, DIAGNOSTICIAN | LEAD
MEMBERS = ADMINISTRATOR | CLINICAL | LEAD | ADVISER
ANYONE = MEMBERS | {"signed out"}


@dataclass(frozen=True)
class Access:
    """`records` name the URL's arguments. A method with no roles is not offered at all."""

    records: tuple[str, ...]
    get: set[str] = field(default_factory=set)
    post: set[str] = field(default_factory=set)
    fields: dict = field(default_factory=dict)


def page(roles, *records):
    return Access(records, get=roles)


def button(roles, *records):
    return Access(records, post=roles)


def form(roles, /, *records, **fields):
    return Access(records, roles, roles, fields)
