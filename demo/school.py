"""A simulated class that has played the game."""

import random
from datetime import timedelta

from demo.accounts import english_test, member
from demo.simulators.played_game import play
from records.consent.models import Purpose
from records.consent.services import record_consent
from records.consent.texts import current_texts
from records.examinees.services import add_guardian, save_examinee
from records.groups.services import add_to_group, create_group
from records.models import Examinee
from screening.groups.inviting import invite_group
from screening.player.sittings import Delivered, begin, deliver
from screening.versions.publishing import package_of

NAMES = (
    "Aisha Ben Carys Dario Eleni Finn Gita Harvey Ines Jonah Kiri Luca Maya Nico Orla Pavel "
    "Quinn Rafi Sana Tom Uma Vik"
)
# Named cases who are in the class too, with their ability in standard deviations.
CASES = {"high-risk": -2.2, "low-risk": 0.9}
ABSENT = 1


def seed_class() -> None:
    staff, chance = member("staff"), random.Random(4)  # noqa: S311
    abilities = {Examinee.objects.get(external_id=key): level for key, level in CASES.items()}
    abilities |= {_register(name, chance): chance.gauss(0, 1) for name in NAMES.split()}
    group = create_group("Class 4 (simulated)", by=staff)
    add_to_group(group, abilities, by=staff)
    game = english_test("game")
    content = package_of(game.pk).content
    for seed, invitation in enumerate(invite_group(group, game, by=staff)[:-ABSENT]):
        sitting = begin(invitation, device="tablet")
        ability = abilities[invitation.examinee]
        played = play(content, age=sitting.age or 0, ability=ability, seed=seed)
        deliver(sitting, [Delivered(**each) for each in played])


def _register(name: str, chance: random.Random) -> Examinee:
    staff = member("staff")
    born = staff.organisation.today() - timedelta(days=chance.randint(8 * 366, 9 * 365))
    child = save_examinee(
        Examinee(given_name=name, family_name="Example", date_of_birth=born), by=staff
    )
    guardianship = add_guardian(child, name=f"Parent of {name}", by=staff)
    answers = {current_texts()[Purpose.SCREENING]: True}
    record_consent(child, answers, guardianship=guardianship, child_assented=True, by=staff)
    return child
