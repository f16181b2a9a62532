import asyncio
from collections import Counter
from functools import partial

from gammond.runtime.turnstile import Turnstile


async def test_the_first_few_do_not_wait():
    turnstile, passed = Turnstile(3), []
    for number in range(5):
        turnstile.admit(partial(passed.append, number))
    assert passed == [0, 1, 2]


async def test_a_crowd_passes_in_order_and_a_few_in_each_turn_of_the_loop():
    turnstile, turn, turn_of = Turnstile(3), 0, {}

    async def go_through(number):
        await turnstile.wait()
        turn_of[number] = turn

    crowd = asyncio.gather(*map(go_through, range(20)))
    while not crowd.done():
        await asyncio.sleep(0)
        turn += 1
    assert list(turn_of) == list(range(20))
    assert max(Counter(turn_of.values()).values()) == 3


async def test_one_who_gives_up_or_fails_holds_up_nobody():
    turnstile, errors = Turnstile(1), []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: errors.append(context))
    first, second, last = (asyncio.create_task(turnstile.wait()) for _ in range(3))
    await asyncio.sleep(0)
    turnstile.admit(lambda: 1 / 0)
    second.cancel()
    await asyncio.gather(first, last, turnstile.wait())
    assert [type(each["exception"]) for each in errors] == [ZeroDivisionError]
