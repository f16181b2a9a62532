import pickle

from gammond.rules.errors import Fault, IllegalAction


def test_every_fault_has_a_message_of_its_own():
    assert len({str(IllegalAction(fault)) for fault in Fault}) == len(Fault)


def test_a_refusal_can_cross_from_a_worker_process():
    refusal = pickle.loads(pickle.dumps(IllegalAction(Fault.BLOCKED, 12, step=1)))
    assert (refusal.fault, refusal.step, str(refusal)) == (Fault.BLOCKED, 1, "Point 12 is blocked.")
