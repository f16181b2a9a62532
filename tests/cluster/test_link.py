"""A link gives each message once and in order, whatever the broker does to its packets."""

import asyncio
import pickle
import random

import pytest

from gammond.cluster import codec
from gammond.cluster.courier import AUDIENCES
from gammond.cluster.link import LARGEST_PAYLOAD, Link
from gammond.cluster.messages import Connected, Spent
from gammond.cluster.peer import ANSWER, REFUSAL, SAID, Peer
from gammond.model import facts
from gammond.model.layout import Member, NodeRole
from gammond.model.refusals import Reason


@pytest.mark.parametrize("seed", range(5))
def test_messages_outlast_loss_repeats_and_disorder(seed):
    chance, sender, receiver = random.Random(seed), Link(), Link()
    sent = [(n, n % 3, bytes(chance.choice([1, 1, 1, 2 * LARGEST_PAYLOAD]))) for n in range(40)]
    waiting, heard, now = list(sent), [], 0
    for _ in range(400):
        for _ in range(min(len(waiting), chance.randrange(4))):
            sender.put(*waiting.pop(0))
        now += chance.random()
        packets = [*sender.new_packets(now), *sender.confirm(receiver.received, now)]
        packets = [each for each in packets for _ in range(chance.choice([0, 1, 1, 1, 2]))]
        if chance.random() < 0.2:
            chance.shuffle(packets)
        heard += [message for packet in packets for message in receiver.take(packet)]
    assert heard == sent
    assert sender.backlog == 0


def peer():
    return Peer(Member(1, NodeRole.HOST), lambda message: None)


def carry(sender, receiver):
    return [each for packet in sender.link.new_packets(0) for each in receiver.take(packet)]


@pytest.mark.parametrize("spoilt", [lambda: "unwritable", OSError("unreadable")])
@pytest.mark.parametrize("kind", [SAID, ANSWER, REFUSAL])
async def test_a_value_that_cannot_cross_fails_its_own_call_and_no_other(spoilt, kind):
    asker, answerer = peer(), peer()
    asker.tell(spoilt)
    questions = [Reason.BUSY], [Reason.BUSY, spoilt if kind == SAID else "spoil"], [Reason.BUSY, 1]
    answers = [asker.ask(question) for question in questions]
    for number, _, question in carry(asker, answerer):
        answerer.put(number, *((kind, spoilt) if "spoil" in question else (ANSWER, question)))
    for message in carry(answerer, asker):
        asker.answered(*message)
    assert (answers[0].result(), answers[2].result()) == (questions[0], questions[2])
    assert answers[1].exception().reason is Reason.SERVER_ERROR


def test_what_goes_out_of_date_is_not_kept_for_a_silent_process_without_limit():
    sender, receiver = peer(), peer()
    sender.heard_at -= 1
    for _ in range(100):
        sender.tell(Spent("requests", bytes(2**16), 1))
    sender.tell(Connected({}))
    kinds = [type(value) for *_, value in carry(sender, receiver)]
    assert kinds == [Spent] * 16 + [Connected]


@pytest.mark.parametrize("named", [print, asyncio.Queue, Link, codec.read, OSError])
def test_only_our_values_can_be_named(named):
    with pytest.raises(codec.NotPlain):
        codec.read(pickle.dumps(named))


def test_every_fact_has_an_audience():
    declared = {each for each in vars(facts).values() if codec.is_value(each)}
    assert {each for each in declared if each.__module__ == facts.__name__} == AUDIENCES.keys()
