"""Who may send each JSON request. A new request fails here until it is listed."""

import pytest
from websockets.exceptions import ConnectionClosed

from gammond.moderation.staff import ORDERS
from gammond.protocols.json.commands import COMMANDS
from tests.support import access
from tests.support.json_client import Refused

ACCESS = access.by_name(
    {access.MEMBERS: "position position_rolls play_out rollout rollouts cancel_rollout"},
    access.STAFF_ORDERS,
    {
        access.ANYONE: "confirm_email ping correspondence who bots matches offers offer",
        access.STRANGERS: "register login guest recover reset_password",
        access.MEMBERS: """logout preferences account export_account delete_account report
            inbox open holiday
            notifications push_subscribe push_unsubscribe
            subscribe whois last invite resume rematch join decline withdraw seek challenge
            invitations recent_results
            accept_offer saved concede roll move double redouble accept reject resign next_game
            choose nonce leave state plays steps fairdice analyse hint tutor
            tell message say kibitz whisper
            shout follow ignore contacts conversations conversation mark_read chat_log
            tournaments tournament enter_tournament leave_tournament tournament_say
            gag blind away back waitfor wave watch unwatch look end_session""",
        access.REGISTERED: "password recovery_code second_factor",
    },
)
EITHER_OR = {
    "push_subscribe": {"keys": {"p256dh": "", "auth": ""}},
    "invitelist": {"file": ""},
    "sitepage": {"page": "about"},
    "concede": {"name": "nobody"},
    "watch": {"name": "nobody"},
    "move": {"notation": "8/5 6/5"},
}


def well_formed(name):
    fields = COMMANDS[name].model.model_fields
    return {
        key: 1 if field.annotation is int else "nobody"
        for key, field in fields.items()
        if field.is_required() and key != "type"
    } | EITHER_OR.get(name, {})


async def code_of(client, name, /, **fields):
    try:
        await client.ask(name, **fields)
    except Refused as refused:
        return refused.code
    return None


def test_every_request_is_listed():
    assert set(ACCESS) == set(COMMANDS)


def test_the_other_orders_are_the_operators_alone():
    assert {name for name, order in ORDERS.items() if order.role is None} == {"export", "delete"}
    assert not {"export", "delete"} & set(COMMANDS)


@pytest.mark.parametrize("visitor", access.VISITORS)
async def test_each_request_as(server, visitor):
    client = await access.arrive(server, visitor)
    bars = {}
    for name in COMMANDS:
        code = await code_of(client, name, **well_formed(name))
        assert code not in ("bad_request", "server_error"), name  # it would prove nothing
        bars[name] = code if code in access.BARS else None
        try:
            still_the_same = visitor != "stranger" or await code_of(client, "saved")
            await client.ask("ping")
        except (ConnectionError, ConnectionClosed):
            still_the_same = False
        if not still_the_same:
            client = await access.arrive(server, visitor)

    assert bars == {name: access.barred_with(visitor, group) for name, group in ACCESS.items()}
