"""What the built-in rules promise, for every person."""

import math
import re
from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommendations.engine import Context, Findings, Measure, advise, built_in_rules

SKILLS = (
    "sub_word",
    "working_memory",
    "naming_speed",
    "visual_attention",
    "word_reading",
    "passage_reading",
)
RANGES = ("very_low", "low", "moderate", "high", "very_high")
RANGE_WORDS = re.compile("low|moderate|high|risk|range|positive|negative", re.IGNORECASE)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def around(value):
    return Measure(value, value - 1.5, value + 1.5)


senses = st.sampled_from(["unknown", "fine", "corrected", "uncorrected"])
contexts = st.builds(
    Context,
    age=st.none() | st.just(math.nan) | st.floats(5, 25),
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
)
withheld = st.sampled_from([{"misfit": True}, {"held_back": True}, {"range": None}])
anyone = scored | st.builds(lambda findings, why: replace(findings, **why), scored, withheld)


def person(age, risk="high", **values):
    profile = {skill: around(values.get(skill, 5)) for skill in SKILLS}
    return Findings(Context(age, hearing="fine", vision="fine"), risk, around(7), profile)


def rules_for(findings, rules=None):
    return [advice.rule for advice in advise(findings, rules)]


def words_of(findings):
    return " ".join(f"{a.title}. {a.text} {a.reason} {a.basis}" for a in advise(findings))


@seeded
@given(anyone)
def test_everyone_gets_three_distinct_steps_in_order_with_reasons(findings):
    advice = advise(findings)
    assert len({item.title for item in advice}) == len(advice) >= 3
    assert [item.priority for item in advice] == sorted(item.priority for item in advice)
    assert all(re.fullmatch(r"[A-Z][^{}_]+\.", item.reason) for item in advice)


@seeded
@given(scored, st.sets(st.sampled_from([rule.id for rule in built_in_rules()]), min_size=20))
def test_a_referral_is_among_the_first_steps_whichever_rules_are_switched_off(findings, off):
    referrals = {"assess-gap", "assess-inconclusive", "assess-concern", "assess-uneven"}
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
    assert advise(hidden) == advise(replace(Findings(findings.context), **why))
    assert hidden.strengths == hidden.difficulties == ()
    assert not RANGE_WORDS.search(words_of(hidden))


@seeded
@given(scored, st.booleans())
def test_misfit_gets_only_what_to_do_next_and_no_blame(findings, held_back):
    misfit = replace(findings, misfit=True, held_back=held_back)
    assert {item.kind for item in advise(misfit)} == {"further_assessment"}
    blame = r"fak|cheat|effort|honest|deliberate|on purpose|guess|random|phonics|reading"
    assert not re.search(blame, words_of(misfit), re.IGNORECASE)


@seeded
@given(scored)
def test_first_steps_for_a_positive_result_are_of_three_kinds(findings):
    context = replace(findings.context, hearing="fine", vision="unknown")
    advice = advise(replace(findings, context=context, range="high"))
    assert len({item.kind for item in advice[:3]}) == 3


@pytest.mark.parametrize("age", [8, 14, 30])
def test_a_typical_high_result_gets_a_list_that_can_be_read(age):
    typical = person(age, sub_word=8, word_reading=8, passage_reading=7, working_memory=7)
    worst = person(age, "very_high", **dict.fromkeys(SKILLS, 9))
    assert 8 <= len(advise(typical)) <= len(advise(worst)) <= 12


def test_ages_get_different_advice():
    lists = [set(rules_for(person(age, word_reading=8))) for age in (10.9, 11, 18, None)]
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
    profiles = [{}, *({skill: value} for skill in SKILLS for value in (1, 9))]
    every = dict.fromkeys(["concern", "attention", "little_schooling"], True)
    situations = [{}, {**every, "hearing": "uncorrected", "vision": "uncorrected"}]
    changes = [
        {},
        {"overall": Measure(1)},
        {"stealth": True},
        {"verbal": -2},
        {"flagged_by": ("game",), "colour": "a blue overlay"},
        {"misfit": True},
        {"held_back": True},
    ]
    reached = set()
    for age, risk, profile, situation, change in product(
        (8, 14, 30, None), RANGES[1:4], profiles, situations, changes
    ):
        base = person(age, risk, **profile)
        reached.update(rules_for(replace(base, context=Context(age, **situation), **change)))
    assert reached == {rule.id for rule in built_in_rules()}


def test_wording_is_short_and_claims_no_diagnosis():
    for rule in built_in_rules():
        sentences = re.split(r"(?<=[.?]) ", rule.text)
        assert max(len(sentence.split()) for sentence in sentences) <= 22, rule.id
        assert not re.search(r"(has|have|not have|is|are|is not) dyslexi|cure\b", rule.text)
