import pytest

pytestmark = [pytest.mark.installation, pytest.mark.thorough]


def test_a_member_who_signs_out_is_asked_to_sign_in_again(served, visit):
    sam = visit(served).sign_in(served.add_member("Sam Okafor", "staff"))
    sam.menu("Examinees")
    sam.sees("Register")

    sam.page.get_by_role("button", name="Sign out").click()
    sam.sees("Forgotten your password?")
    sam.page.goto("/examinees/")

    sam.sees("Forgotten your password?")
