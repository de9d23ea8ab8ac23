from records.models import Examinee, Group
from tests.visiting import Visitor


def test_a_group_is_made_filled_renamed_and_deleted(clinic):
    staff, bo = Visitor(clinic.staff), clinic.register(given_name="Bo", purposes=())
    clinic.register(given_name="Cy", purposes=())
    assert "Nobody is in the group yet" in staff.send("group_create", name="4B")
    assert "Another group has this name" in staff.send("group_create", name="4 b")
    group = Group.objects.get()
    for _ in range(2):
        assert "1 in the group" in staff.send("group_add", group, add="", chosen=bo.pk)
    listed = staff.send("examinees", group=group.pk)
    assert "Bo Quarrington" in listed
    assert "Cy Quarrington" not in listed
    staff.send("group_rename", group, name="5B")
    assert "5B 1" in staff.read("groups")
    staff.send("group_remove", group, bo)
    assert not group.examinees.exists()
    staff.send("group_delete", group, sure="")
    assert (Group.objects.count(), Examinee.objects.count()) == (0, 2)
