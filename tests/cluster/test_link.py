"""A link gives each message once and in order, whatever the broker does to its packets."""

import asyncio
import pickle
import random

import pytest

from gammond.cluster import codec
from gammond.cluster.courier import AUDIENCES
from gammond.cluster.link import LARGEST_PAYLOAD, Link
from gammond.model import facts


@pytest.mark.parametrize("seed", range(5))
def test_messages_outlast_loss_repeats_and_disorder(seed):
    chance, sender, receiver = random.Random(seed), Link(), Link()
    sent = [(n, bytes(chance.choice([1, 1, 1, 2 * LARGEST_PAYLOAD]))) for n in range(40)]
    waiting, heard, now = list(sent), [], 0
    for _ in range(400):
        for _ in range(min(len(waiting), chance.randrange(4))):
            sender.put(waiting.pop(0))
        now += chance.random()
        packets = [*sender.new_packets(now), *sender.confirm(receiver.received, now)]
        packets = [each for each in packets for _ in range(chance.choice([0, 1, 1, 1, 2]))]
        if chance.random() < 0.2:
            chance.shuffle(packets)
        heard += [message for packet in packets for message in receiver.take(packet)]
    assert heard == sent


def test_a_message_that_cannot_be_written_spoils_no_other():
    sender, receiver = Link(), Link()
    sender.put(["first"])
    with pytest.raises(TypeError):
        sender.put([bytes(100_000), (each for each in ())])
    sender.put(["last"])
    heard = [message for packet in sender.new_packets(0) for message in receiver.take(packet)]
    assert heard == [["first"], ["last"]]


@pytest.mark.parametrize("named", [print, asyncio.Queue, Link, codec.read, OSError])
def test_only_our_values_can_be_named(named):
    with pytest.raises(codec.NotPlain):
        next(codec.read(pickle.dumps(named)))


def test_every_fact_has_an_audience():
    declared = {each for each in vars(facts).values() if codec.is_value(each)}
    assert {each for each in declared if each.__module__ == facts.__name__} == AUDIENCES.keys()
