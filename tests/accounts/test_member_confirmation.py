"""`owner add-member` and `owner remove-member` ask before they bar a member's keys."""

import pytest

from hub_core.trust.keys import compute_key_id
from tests.support.pseudo_terminal import open_terminal, requires_terminal


@pytest.fixture
def team(alice, bob, server, machine):
    """An organisation in which `bob` has a key. `machine` has `alice`'s token, but no admin key."""
    owner = alice.create_organisation()
    alice.add_member(owner, bob, "publish")
    server.connect(machine).env["SKILLWARD_TOKEN"] = alice.token
    return owner


def get_key_id(member, team):
    return compute_key_id(member.keys[team].public_key)


def get_role_and_key_state(client, team, member):
    roles = {item["user"]: item["role"] for item in client.call("GET", f"owners/{team}/members")}
    return roles.get(member.name), client.get_key_states(team)[get_key_id(member, team)]


@requires_terminal
@pytest.mark.parametrize(
    ("command", "new_role"), [("add-member --role read", "read"), ("remove-member", None)]
)
def test_barring_a_key_needs_confirmation(alice, bob, team, machine, command, new_role):
    with open_terminal(machine, f"owner {command}", team, bob.name, columns=200) as terminal:
        question = terminal.answer_prompt("[y/N", "n\n")
        terminal.wait_for_exit(3)

    assert f"bar the keys of `{bob.name}` for `{team}` ({get_key_id(bob, team)})" in question
    assert get_role_and_key_state(alice, team, bob) == ("publish", "active")

    with open_terminal(machine, f"owner {command}", team, bob.name) as terminal:
        terminal.answer_prompt("[y/N", "y\n")
        terminal.wait_for_exit()

    assert get_role_and_key_state(alice, team, bob) == (new_role, "barred")


@requires_terminal
def test_promotion_and_yes_ask_nothing(alice, bob, team, machine):
    for command, expected in [
        ("add-member --role maintain", ("maintain", "active")),
        ("remove-member --yes", (None, "barred")),
    ]:
        with open_terminal(machine, f"owner {command}", team, bob.name) as terminal:
            terminal.wait_for_exit()

        assert terminal.question_count == 0
        assert get_role_and_key_state(alice, team, bob) == expected


def test_script_removes_a_member_with_no_question(alice, bob, team, machine):
    result = machine.run("owner remove-member", team, bob.name)

    assert get_role_and_key_state(alice, team, bob) == (None, "barred")
    assert f"`skillward key revoke {get_key_id(bob, team)} --owner {team}" in result.stderr
