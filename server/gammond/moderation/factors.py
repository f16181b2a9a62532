"""Orders about second factors."""

from typing import Literal

from gammond.accounts.house_rules import STAFF_FACTOR
from gammond.model.accounts import Role
from gammond.model.facts import AccountChanged
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.context import Context
from gammond.moderation.house import set_rule
from gammond.moderation.orders import Answer, order
from gammond.runtime.sentences import Sentence
from gammond.store import accounts, second_factors


@order(Role.ADMINISTRATOR, asks_password=True)
async def stafffactor(context: Context, required: Literal["on", "off"] | None = None) -> Answer:
    """Show or set whether the staff's powers need a second factor: on or off."""
    if required == "on" and context.actor and not context.actor.second_factor:
        raise Refusal(Reason.OWN_FACTOR_FIRST)
    if required:
        await set_rule(context, STAFF_FACTOR, required)
    if required == "on":
        for member in await accounts.staff(context.powers.database):
            if not member.second_factor:
                context.tell(member, Phrase.SECOND_FACTOR_REQUIRED())
    if context.powers.house_rules.staff_need_second_factor:
        return Answer(Sentence("The staff need a second factor."), {"required": True})
    return Answer(Sentence("The staff need no second factor."), {"required": False})


@order(Role.ADMINISTRATOR, asks_password=True)
async def resetfactor(context: Context, name: str) -> Answer:
    """Remove the second factor of a player who has lost both it and its backup codes."""
    subject = await context.subject(name)
    if not subject.second_factor:
        raise Refusal(Reason.NO_SECOND_FACTOR, subject.name)
    async with context.recording(subject) as transaction:
        await second_factors.remove_factor(transaction, subject.id)
    context.powers.bus.publish(AccountChanged(subject.id, {"second_factor": False}))
    context.tell(subject, Phrase.SECOND_FACTOR_REMOVED())
    return Answer(Sentence("{name} has no second factor now.", name=subject.name))
