"""A notification is owed once for each way of reaching its player."""

from gammond.model.notifications import Notification, NotificationKind
from gammond.store.notifications import owe
from tests.support.databases import execute, rows_of


async def test_only_a_player_who_can_be_reached_and_wants_it_is_owed(start_server, database_url):
    server = await start_server(database_url=database_url)
    for name in ("alice", "bob"):
        await server.register(name)
    await server.parts.tasks.cancel()  # so that nothing is sent
    await execute(
        database_url,
        "INSERT INTO notification_channels"
        " (user_id, medium, address, secrets, unsubscribed, resets_password, created_at, failures)"
        " VALUES (1, 'mail', 'a', '{}', false, false, '2026-01-01', 0),"
        " (1, 'push', 'b', '{}', false, false, '2026-01-01', 0),"
        " (2, 'mail', 'c', '{}', true, false, '2026-01-01', 0)",
        "INSERT INTO notifications_off VALUES (1, 'message')",
    )
    async with server.parts.database.transaction() as transaction:
        for user_id in (1, 2):
            cup = Notification(NotificationKind.TOURNAMENT, user_id, None, None, 7, "Cup")
            await owe(transaction, cup)
            await owe(transaction, Notification(NotificationKind.MESSAGE, user_id, 3 - user_id))

    owed = (await rows_of(database_url))["notifications"]
    assert sorted((row.channel_id, row.tournament_name) for row in owed) == [(1, "Cup"), (2, "Cup")]
