"""Checking that every practice card and daily problem can still be asked."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.formats.xgid import InvalidXgid, parse_xgid
from gammond.store.tables.practice import cards, daily_problems


async def practice_problems(connection: AsyncConnection) -> list[str]:
    problems = []
    for title, key in (("Card", cards.c.id), ("Daily problem", daily_problems.c.day)):
        async with connection.stream(select(key, key.table.c.xgid).order_by(key)) as rows:
            async for name, xgid in rows:
                try:
                    parse_xgid(xgid)
                except InvalidXgid as error:
                    problems.append(f"{title} {name}: {error}")
    return problems
