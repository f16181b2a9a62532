"""Every shard has a host while there is one, and the hosts' shares come out even."""

import math
import random

import pytest

from gammond.model.layout import SHARDS, Layout, Member, NodeRole


@pytest.mark.parametrize("seed", range(5))
def test_shards_follow_the_hosts(seed):
    chance, layout = random.Random(seed), Layout()
    for node in range(1, 40):
        hosts, before = layout.ids_of(NodeRole.HOST), layout
        if not hosts or chance.random() < 0.55:
            layout = layout.joined(Member(node, NodeRole.HOST))
        elif chance.random() < 0.5:
            layout = layout.without(chance.choice(hosts))
        else:
            layout = layout.leaving(host := chance.choice(hosts))
            assert layout.surplus_of(host) == len(layout.shards_of(host))
            layout = layout.dealt(layout.shards_of(host)).without(host)
        for host in (hosts := layout.ids_of(NodeRole.HOST)):
            layout = layout.dealt(sorted(layout.shards_of(host))[: layout.surplus_of(host)])
        shares = [len(layout.shards_of(host)) for host in hosts]
        assert not hosts or (sum(shares), max(shares)) == (SHARDS, math.ceil(SHARDS / len(hosts)))
        moved = {n for n in range(SHARDS) if layout.shards[n].host != before.shards[n].host}
        assert moved <= layout.moved_since(before)


def test_a_lobby_replaces_the_last():
    layout = Layout().joined(Member(1, NodeRole.LOBBY)).joined(Member(2, NodeRole.GATEWAY))
    assert [each.id for each in layout.joined(Member(3, NodeRole.LOBBY)).members] == [2, 3]
