"""What the built-in rules promise, for every person."""

import math
import re
from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommendations.engine import Context, Findings, Measure, advise, built_in_rules, parse_rule
from recommendations.engine.findings import SETTINGS
from recommendations.engine.words import words
from tests.recommendations.own_rules import CLUB

SKILLS = (
    "sub_word",
    "working_memory",
    "naming_speed",
    "visual_attention",
    "word_reading",
    "passage_reading",
)
RANGES = ("very_low", "low", "moderate", "high", "very_high")
RANGE_WORDS = re.compile(r"\b(low|moderate|high|risk|range|positive|negative)", re.IGNORECASE)
ENGLISH = re.compile(r"\b(the|and|with|is|of|to|for|this)\b", re.IGNORECASE)
STAGES = [(9, ""), (14, ""), (25, "university"), (25, "work"), (25, "")]
HIGH = {"all": ["high"]}
seeded = settings(max_examples=100)


def around(value):
    return Measure(value, value - 1.5, value + 1.5)


senses = st.sampled_from(["unknown", "fine", "corrected", "uncorrected"])
contexts = st.builds(
    Context,
    age=st.none() | st.just(math.nan) | st.floats(5, 25),
    setting=st.sampled_from(["", *SETTINGS]),
    test_language=st.sampled_from(["en", "es"]),
    second_language=st.booleans(),
    little_schooling=st.booleans(),
    hearing=senses,
    vision=senses,
    attention=st.booleans(),
    concern=st.booleans(),
)
measures = st.integers(0, 10).map(Measure) | st.integers(0, 10).map(around)
scored = st.builds(
    Findings,
    context=contexts,
    range=st.sampled_from(RANGES),
    overall=st.none() | measures,
    subscales=st.dictionaries(st.sampled_from([*SKILLS, "spelling_speed"]), measures),
    verbal=st.none() | st.floats(-3, 3),
    stealth=st.booleans(),
    flagged_by=st.sampled_from([(), ("game",), ("game", "gaze")]),
    colour=st.sampled_from(["", "a blue overlay"]),
)
REFERRED = {"misfit": True, "referred": True}
withheld = st.sampled_from([{"misfit": True}, REFERRED, {"held_back": True}, {"range": None}])
anyone = scored | st.builds(lambda findings, why: replace(findings, **why), scored, withheld)


def person(age, risk="high", setting="", **values):
    profile = {skill: around(values.get(skill, 5)) for skill in SKILLS}
    return Findings(
        Context(age, hearing="fine", vision="fine", setting=setting), risk, around(7), profile
    )


def rules_for(findings, rules=None):
    return [advice.rule for advice in advise(findings, rules)]


def words_of(findings):
    return " ".join(f"{a.title}. {a.text} {a.reason} {a.basis}" for a in advise(findings))


@seeded
@given(anyone)
def test_everyone_gets_three_to_twelve_distinct_steps_in_order_with_reasons(findings):
    advice = advise(findings)
    assert 12 >= len({item.title for item in advice}) == len(advice) >= 3
    assert sum(item.required for item in advice) == sum(item.required for item in advice[:3]) == 1
    assert [item.priority for item in advice] == sorted(item.priority for item in advice)
    assert all(re.fullmatch(r"[A-Z][^{}_]+\.", item.reason) for item in advice)


@seeded
@given(scored, st.sets(st.sampled_from([rule.id for rule in built_in_rules()]), min_size=20))
def test_a_referral_is_among_the_first_steps_whichever_rules_are_switched_off(findings, off):
    referrals = {
        "assess-gap",
        "assess-inconclusive",
        "assess-concern",
        "assess-uneven",
        "assess-disagreement",
    }
    needed = findings.range in RANGES[2:] or findings.stealth or findings.context.concern
    for rules in (None, [], [rule for rule in built_in_rules() if rule.id not in off]):
        first = rules_for(findings, rules)[:3]
        referred = any(rule in referrals or rule.startswith("full-assessment") for rule in first)
        assert referred or not needed


@seeded
@given(scored)
def test_anyone_at_risk_gets_phonics_and_ways_of_practising_only_add_to_it(findings):
    advice = advise(findings)
    phonics = [item for item in advice if item.rule.startswith("phonics")]
    if findings.range in RANGES[2:] or findings.stealth:
        assert len(phonics) == 1
    for item in advice:
        if item.rule.startswith("practise-"):
            assert item.strength == "Clinical opinion"
            assert advice.index(phonics[0]) < advice.index(item)


@seeded
@given(scored, st.sampled_from(RANGES[:2]))
def test_a_negative_result_does_not_rule_dyslexia_out(findings, risk):
    assert re.search(
        "cannot rule dyslexia out", words_of(replace(findings, range=risk, stealth=False))
    )


@seeded
@given(scored, withheld)
def test_advice_without_a_result_is_the_same_whatever_the_scores(findings, why):
    hidden = replace(findings, **why)
    others = {"flagged_by": findings.flagged_by, "colour": findings.colour}
    assert advise(hidden) == advise(replace(Findings(findings.context, **others), **why))
    assert hidden.strengths == hidden.difficulties == ()
    assert not RANGE_WORDS.search(words_of(replace(hidden, flagged_by=())))


@seeded
@given(scored, st.booleans())
def test_misfit_gets_only_what_to_do_next_and_no_blame(findings, held_back):
    misfit = replace(findings, misfit=True, held_back=held_back)
    assert {item.kind for item in advise(misfit)} == {"further_assessment"}
    blame = r"fak|cheat|effort|honest|deliberate|on purpose|guess|random|phonics|reading"
    assert not re.search(blame, words_of(replace(misfit, flagged_by=())), re.IGNORECASE)


@seeded
@given(scored)
def test_first_steps_for_a_positive_result_with_no_caution_are_of_three_kinds(findings):
    plain = {"second_language": False, "little_schooling": False, "test_language": "en"}
    context = replace(findings.context, hearing="fine", vision="unknown", **plain)
    advice = advise(replace(findings, context=context, range="high"))
    assert len({item.kind for item in advice[:3]}) == 3


@pytest.mark.parametrize("age", [8, 14, 30])
def test_a_typical_high_result_gets_a_list_that_can_be_read(age):
    typical = person(age, sub_word=8, word_reading=8, passage_reading=7, working_memory=7)
    worst = person(age, "very_high", **dict.fromkeys(SKILLS, 9))
    assert 8 <= len(advise(typical)) <= len(advise(worst)) <= 12


def test_ages_get_different_advice():
    lists = [set(rules_for(person(age, word_reading=8))) for age in (11.9, 12, 18, None)]
    assert all(len(one ^ other) >= 4 for one, other in combinations(lists, 2))
    assert not re.search("child|school", " ".join(a.text for a in advise(person(30))))


def test_each_difficulty_changes_the_advice_and_is_named_as_its_reason():
    lists = [advise(person(9, **{skill: 9})) for skill in SKILLS]
    assert len(set(lists)) == len(SKILLS)
    assert lists[1][2].rule == "small-steps"
    assert lists[1][2].reason == "The screening shows difficulty with holding information in mind."


@pytest.mark.parametrize(
    ("profile", "way"),
    [
        ({"visual_attention": 1, "sub_word": 3}, "visualising"),
        ({"visual_attention": 3, "sub_word": 1}, "listening"),
        ({"naming_speed": 2}, "speech"),
        ({}, "movement"),
    ],
)
def test_the_way_of_practising_follows_the_clearest_strength(profile, way):
    ways = [rule for rule in rules_for(person(9, **profile)) if rule.startswith("practise-")]
    assert ways == [f"practise-{way}"]


def test_an_overall_rating_alone_gives_useful_advice():
    assert rules_for(Findings(Context(9), "high", Measure(7)))[:4] == [
        "full-assessment-child",
        "phonics-primary",
        "extra-time-primary",
        "read-aloud",
    ]


def test_every_rule_reaches_someone():
    profiles = [{skill: value} for skill in SKILLS for value in (1, 9)]
    profiles += [{"naming_speed": 9, other: 9} for other in ("working_memory", "word_reading")]
    changes = [{"range": risk} for risk in RANGES] + [
        {"range": "low", "overall": Measure(1)},
        {"range": "low", "subscales": {"sub_word": Measure(9)}},
        {"range": "low", "flagged_by": ("game",)},
        {"stealth": True, "range": "low"},
        {"verbal": -2, "colour": "a blue overlay"},
        {"misfit": True},
        REFERRED,
        {"held_back": True},
    ]
    situations = [
        {"test_language": "es"},
        {"concern": True, "attention": True},
        {"second_language": True},
        {"little_schooling": True},
        *({"hearing": state, "vision": state} for state in ("unknown", "corrected", "uncorrected")),
    ]
    reached = set()
    for age, setting in [*STAGES, (7, ""), (None, "")]:
        people = [person(age, setting=setting, **profile) for profile in profiles]
        people += [replace(person(age, setting=setting), **change) for change in changes]
        for one, situation in product(people, [{}, *situations]):
            reached.update(rules_for(replace(one, context=replace(one.context, **situation))))
    assert reached == {rule.id for rule in built_in_rules()}


def test_settings_get_plainly_different_advice_of_every_kind():
    profile = {"word_reading": 8, "passage_reading": 8, "working_memory": 8}
    lists = [advise(person(age, setting=setting, **profile)) for age, setting in STAGES]
    assert all(len({item.kind for item in advice}) == 4 for advice in lists)
    for one, other in combinations(lists, 2):
        assert len({item.rule for item in one} - {item.rule for item in other}) >= 5


@seeded
@given(anyone)
def test_a_worker_is_not_told_of_lecturers_nor_a_child_of_employers(findings):
    def said_to(age, setting):
        context = replace(findings.context, age=age, setting=setting)
        return " ".join(item.text for item in advise(replace(findings, context=context)))

    assert not re.search(r"child|lecture|disability office|\bexams", said_to(30, "work"))
    assert not re.search("employer|manager|lecture|university", said_to(8, ""))


@pytest.mark.parametrize(
    ("age", "setting", "stage"),
    [
        (12.5, "primary", "primary"),
        (16, "primary", "secondary"),
        (18.5, "secondary", "secondary"),
        (9, "work", "primary"),
        (30, "", "adult"),
        (None, "work", "work"),
        (math.nan, "", "unknown"),
    ],
)
def test_a_setting_counts_unless_the_age_belies_it(age, setting, stage):
    assert Context(age, setting=setting).stage == stage


@pytest.mark.parametrize(("age", "setting"), STAGES)
def test_each_difficulty_has_advice_that_no_other_gets(age, setting):
    lists = {skill: advise(person(age, setting=setting, **{skill: 9})) for skill in SKILLS}
    for skill, advice in lists.items():
        others = {item.rule for other in SKILLS if other != skill for item in lists[other]}
        own = [item for item in advice if item.rule not in others]
        assert own, skill
        assert all(words()["skills"][skill] in item.reason for item in own)


@seeded
@given(scored)
def test_the_limit_drops_no_difficulty_and_no_caution(findings):
    reasons = " ".join(item.reason for item in advise(findings))
    context, said = findings.context, words()["sentences"]
    due = [words()["skills"][skill] for skill in findings.difficulties if skill in SKILLS]
    cautions = ("second_language", "little_schooling", "attention")
    due += [said[name] for name in cautions if getattr(context, name)]
    senses = [sense for sense in ("hearing", "vision") if getattr(context, sense) == "uncorrected"]
    due += [said[f"{sense}.uncorrected"] for sense in senses]
    assert [each for each in due if each not in reasons] == []


def test_no_number_of_urgent_rules_pushes_the_referral_from_the_first_steps():
    urgent = [parse_rule(CLUB | {"id": f"r{n}", "priority": 1, "when": HIGH}) for n in range(30)]
    advice = advise(person(9), urgent)
    assert (len(advice), advice[2].rule) == (12, "full-assessment-child")


def test_advice_on_spelling_follows_the_tests_language_and_not_the_reports():
    english = person(9, word_reading=9)
    spanish = replace(english, context=replace(english.context, test_language="es"))
    assert "spelling-patterns" in [item.rule for item in advise(english, language="es")]
    assert {"spanish-spelling", "spanish-fluency", "time-the-reading"} <= set(rules_for(spanish))
    assert "spelling-patterns" not in rules_for(spanish)


@seeded
@given(anyone)
def test_spanish_is_the_same_advice_with_no_english_left(findings):
    for english, spanish in zip(advise(findings), advise(findings, language="es"), strict=True):
        assert (spanish.rule, spanish.language) == (english.rule, "es")
        assert spanish.strength != english.strength
        assert not ENGLISH.search(f"{spanish.title} {spanish.text} {spanish.reason}")


def test_everything_has_spanish_with_the_same_figures():
    keys = [
        {(part, key) for part, said in words(at).items() for key in said} for at in ("en", "es")
    ]
    assert keys[0] == keys[1]
    for rule in built_in_rules():
        for english, spanish in zip(rule.wording("en")[1:], rule.wording("es")[1:], strict=True):
            assert not ENGLISH.search(spanish), rule.id
            figures = [re.findall(r"\d+|\{\w*\}", text) for text in (english, spanish)]
            assert figures[0] == figures[1], rule.id


def test_wording_is_short_and_claims_no_diagnosis_right_or_uncited_evidence():
    for rule in built_in_rules():
        sentences = re.split(r"(?<=[.?]) ", rule.text)
        assert max(len(sentence.split()) for sentence in sentences) <= 22, rule.id
        assert not re.search(r"(has|have|not have|is|are|is not) dyslexi|\bcure\b", rule.text)
        assert not re.search(r"entitled|right to|by law|guarantee", rule.text)
        assert not re.search(r"tiene dislexia|disléxic|derecho a|por ley|garantiza", rule.text_es)
        assert "evidence" not in rule.strength or re.search(r", 20\d\d\)", rule.basis), rule.id
