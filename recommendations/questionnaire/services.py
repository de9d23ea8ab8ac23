"""Inviting a student to the questionnaire, and keeping what they say."""

from collections.abc import Mapping
from datetime import timedelta
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from recommendations.engine.supports.items import ITEMS, RATINGS, SUPPORTS
from recommendations.questionnaire.models import Questionnaire, SupportRating
from records.audit import log as audit
from records.consent.checks import allows, lock_case
from records.consent.models import Purpose
from records.errors import Refused
from records.links import services as links
from records.members.roles import require
from records.models import Examinee, Member, Organisation
from records.wording import LANGUAGES
from screening.models import TestVersion

QUESTIONNAIRE_LINK = "questionnaire"
LASTS = timedelta(days=30)
SITTING_DOWN = timedelta(days=1)
TEST_NAME, TEST_LANGUAGE = "Study questionnaire", "en"
LATEST_FIRST = (F("answered_at").desc(nulls_last=True), F("created_at").desc())


def questionnaire_of(examinee: Examinee) -> Questionnaire | None:
    return examinee.questionnaires.order_by(*LATEST_FIRST).first()


def questionnaire_test(organisation: Organisation) -> TestVersion:
    """The test on which calibrations hang. Sheets in every language belong to it."""
    return TestVersion.objects.get_or_create(
        organisation=organisation,
        kind=TestVersion.Kind.SUPPORTS,
        defaults={"name": TEST_NAME, "language": TEST_LANGUAGE, "items": list(ITEMS)},
    )[0]


def lacks_guardians_consent(examinee: Examinee) -> bool:
    """Below the age of consent, a student's own agreement is not enough."""
    return examinee.is_minor and not allows(examinee, Purpose.SHARING)


def may_be_used(questionnaire: Questionnaire) -> bool:
    return bool(questionnaire.agreed_at) and not lacks_guardians_consent(questionnaire.examinee)


@transaction.atomic
def invite_to_questionnaire(examinee: Examinee, *, by: Member) -> Questionnaire:
    """Ask the student afresh, which closes any way in that is open. Their answers are kept."""
    require(by, "office.manage", examinee)
    lock_case(examinee)
    if lacks_guardians_consent(examinee):
        raise Refused(
            f"Under the age of {by.organisation.age_of_consent}, a guardian must first consent "
            "to sharing with the disability office."
        )
    questionnaire_test(by.organisation)
    questionnaire = questionnaire_of(examinee) or Questionnaire(
        organisation=by.organisation,
        examinee=examinee,
        language=examinee.first_language if examinee.first_language in LANGUAGES else "en",
    )
    questionnaire.invited_by, questionnaire.withdrawn_at = by, None
    questionnaire.expires_at = timezone.now() + LASTS
    questionnaire.save()
    links.close(QUESTIONNAIRE_LINK, questionnaire.pk)
    audit.record(by, "questionnaire.invited", questionnaire)
    return questionnaire


def way_into(questionnaire: Questionnaire) -> str:
    """The path to which the student's own page sends them."""
    return urlsplit(links.mint(QUESTIONNAIRE_LINK, questionnaire, lifetime=SITTING_DOWN)).path


@transaction.atomic
def record_feedback(examinee: Examinee, ratings: Mapping[str, int | None]) -> None:
    """Keep the student's ratings, 0 to 5, of supports that they used. None takes one back."""
    for support, rating in ratings.items():
        if support not in SUPPORTS:
            raise Refused(f"{support} is not one of the questionnaire's supports.")
        if rating is not None and rating not in RATINGS:
            raise Refused("A rating is a whole number from 0 to 5.", field=support)
    lock_case(examinee)
    unused = [support for support, rating in ratings.items() if rating is None]
    examinee.support_ratings.filter(support__in=unused).delete()
    SupportRating.objects.bulk_create(
        SupportRating(
            organisation_id=examinee.organisation_id,
            examinee=examinee,
            support=support,
            rating=rating,
        )
        for support, rating in ratings.items()
        if rating is not None
    )
    if ratings:
        audit.record(None, "supports.rated", examinee)
