"""Being told what happened while away."""

from gammond.model.notifications import Choices, NotificationKind
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection

_SWITCH = {"on": True, "off": False}
_MEANINGS = {
    NotificationKind.TURN: "It is your turn in a correspondence match",
    NotificationKind.CHALLENGE: "Someone challenges you",
    NotificationKind.TIME: "Your time is running low",
    NotificationKind.RESULT: "A correspondence match ends",
    NotificationKind.MESSAGE: "Someone leaves you a message",
    NotificationKind.TOURNAMENT: "A tournament starts, or pairs you",
}


@command("notify", "[WHAT VALUE]")
async def notify(connection: TextConnection, arguments: str) -> Reply:
    """Show or change what you are told while you are away.

    notify KIND on|off    turn, challenge, time, result, message or tournament
    notify email ADDRESS  set your private address; 'none' removes it
    notify confirm CODE   confirm it with the code that was mailed to it
    notify mail on|off    whether notifications are mailed to it
    notify push off       stop notifications in all your browsers
    """
    service, account = connection.services.notifications, connection.me.account
    match arguments.lower().split():
        case []:
            pass
        case ["email", "none" | "-"]:
            await service.addresses.remove(account)
        case ["email", _]:
            email = arguments.split()[1]
            knows = not connection.me.arrival.by_fibs_password
            await service.addresses.propose(
                account, email, connection.address, knows_password=knows
            )
        case ["confirm", *code] if code:
            await service.addresses.confirm("".join(code))
        case ["mail", "on" | "off" as word]:
            await service.switch_mail(account, _SWITCH[word])
        case ["push", "off"]:
            await service.remove_devices(account)
        case [kind, "on" | "off" as word] if kind in _MEANINGS:
            await service.switch_kinds(account, {NotificationKind(kind): _SWITCH[word]})
        case _:
            return "** Type 'help notify' to see what can be changed."
    return _shown(await service.choices(account))


def _shown(choices: Choices) -> list[str]:
    lines = [
        f"{kind:<11} {'on' if on else 'off':<4} {_MEANINGS[kind]}"
        for kind, on in choices.kinds.items()
    ]
    if not choices.mail_available:
        lines.append("This server sends no mail.")
    elif choices.mail:
        lines.append(f"Notifications are mailed to {choices.email}.")
    elif choices.email:
        lines.append(f"Mail to {choices.email} is off.")
    elif not choices.unconfirmed_email:
        lines.append("To be told by mail, type 'notify email ADDRESS'.")
    if choices.unconfirmed_email:
        lines.append(
            f"A code is mailed to {choices.unconfirmed_email}. Type 'notify confirm CODE'."
        )
    if choices.devices:
        lines.append(f"Browsers that get notifications: {choices.devices}")
    return lines
