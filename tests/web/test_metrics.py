import httpx
import pytest
from prometheus_client import REGISTRY
from prometheus_client.parser import text_string_to_metric_families

from gammond.web.site import create_site
from tests.support.json_play import seated_pair
from tests.support.raw import eventually


async def samples(server):
    text = (await server.http.get("/metrics")).raise_for_status().text
    return {
        (sample.name.removeprefix("gammond_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


async def test_the_metrics_follow_what_happens(server):
    before = await samples(server)
    alice, _ = await seated_pair(server)
    await alice.refusal("juggle")
    async with server.parts.login.passwords.turn("192.0.2.1"):
        after = await samples(server)

    def growth(*key):
        return after[key] - before.get(key, 0)

    assert (after["ready",], after["users",], after["tables",]) == (1, 2, 1)
    assert (after["connections", "players"], after["connections", "http"]) == (2, 1)
    assert (after["queued", "passwords"], after["queued", "commits"]) == (1, 0)
    assert growth("command_seconds_count") == 5
    assert growth("commit_seconds_count") == 1
    assert growth("refusals_total", "unknown_command") == 1

    def ticks():
        return REGISTRY.get_sample_value("gammond_event_loop_lag_seconds_count")

    await eventually(lambda: ticks() > after["event_loop_lag_seconds_count",])


@pytest.mark.parametrize("token", [None, "sesame"])
async def test_only_this_machine_or_the_token_may_read_them(start_server, token):
    server = await start_server(metrics_token=token, trusted_proxies="127.0.0.1/32")

    async def status(headers):
        return (await server.http.get("/metrics", headers=headers)).status_code

    assert await status({}) == await status({"Host": "localhost:8080"}) == 200
    proxied = {"X-Forwarded-For": "127.0.0.1"}
    for headers in (proxied, {"Forwarded": "for=a"}, {"Host": "example.org"}):
        assert await status(headers) == 403
    for wrong in (b"Bearer", b"Bearer None", b"Bearer sesam", b"Basic sesame", b"Bearer \xff"):
        assert await status(proxied | {"Authorization": wrong}) == 403
    assert await status(proxied | {"Authorization": "Bearer sesame"}) == (200 if token else 403)


async def test_another_machine_may_not_read_them(server):
    elsewhere = httpx.ASGITransport(create_site(server.parts.services), client=("192.0.2.1", 1))
    async with httpx.AsyncClient(transport=elsewhere, base_url="http://localhost") as client:
        assert (await client.get("/metrics")).status_code == 403
