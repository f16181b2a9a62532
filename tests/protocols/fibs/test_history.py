import re

from gammond.formats.reading import read_match_file
from gammond.rules.terms import Terms
from tests.support.match_files import MAT, SCORE
from tests.support.random_matches import random_match
from tests.support.stored_matches import add_match, add_player, add_short_match
from tests.support.text_client import player


async def with_accounts(server):
    client = await player(server, "alice")
    return (
        client,
        await server.parts.library.player("alice"),
        await add_player(server.parts.database, "bob"),
    )


async def test_history_lists_matches_a_page_at_a_time(server):
    client, alice, bob = await with_accounts(server)
    assert await client.ask("history") == ["** alice has no matches."]
    for _ in range(21):
        await add_short_match(server.parts.database, alice, bob)

    title, _, *rows, more = await client.ask("history")
    assert (title, len(rows)) == ("Matches of alice:", 20)
    assert rows[0].split() == ["21", "2025-03-14", "bob", "3", "3-0", "won"]
    assert more == "Type 'history alice 2' for more."
    _, _, row = await client.ask("history BOB 2")
    assert row.split() == ["1", "2025-03-14", "alice", "3", "0-3", "lost"]
    assert await client.ask("history 1") == ["** alice has no earlier matches."]
    assert await client.ask("history carol") == ["** Don't know user carol"]
    assert "Type 'history" in (await client.ask(f"history bob {2**64}"))[0]


async def test_replay_steps_through_a_match_and_export_prints_it(server):
    client, alice, bob = await with_accounts(server)
    log = random_match(3, Terms(3))
    await add_match(server.parts.database, alice, bob, log)
    await server.parts.library.add(alice, MAT.encode())
    assert "to open a match" in (await client.ask("replay next"))[0]

    *first, _hint = await client.ask("replay 1")
    assert re.fullmatch(r"Match 1, game 1, step 1 of \d+: \w+ \d\d: \d+/.*", first[-1])
    assert any("|BAR|" in line for line in first)
    second = await client.ask("replay next")
    assert "step 2 of" in second[-1]
    assert second[:-2] != first[:-2]
    assert await client.ask("replay PREV") == first
    assert (await client.ask("replay prev"))[1:] == first
    assert await client.ask("replay 2") == await client.ask("replay") == second
    notice, *last = await client.ask("replay 9999")
    assert notice.startswith("** The steps are 1 to ")
    assert last[-1].endswith(f"{log.players[log.final_state().outcome.winner]} wins the match.")
    assert "'replay off'" in (await client.ask("replay sideways"))[0]

    captions = [(await client.ask("replay #2"))[-2]]
    while "wins the match" not in captions[-1]:
        captions.append((await client.ask("replay next"))[-1])
    for told in ("doubles to 2.", "takes.", "resigns.", "bob wins the match."):
        assert any(told in caption for caption in captions), told
    assert not any(line.startswith("board:") for line in client.heard)
    assert await client.ask("replay off") == ["** The replay is closed."]
    assert await client.ask("replay 3") == ["** There is no such match."]

    for line, score in (("export 1", log.final_state().score), ("export #2 SGF", SCORE)):
        printed = "\n".join(await client.ask(line))
        assert read_match_file(printed.encode()).log.final_state().score == score
    assert "Type 'export id'" in (await client.ask("export 1 xg"))[0]

    stranger = await player(server, "carol")
    for line in ("replay 2", "export 2"):
        assert await stranger.ask(line) == ["** There is no such match."]
