"""Who the staff are, and what they have done."""

from fastapi.responses import HTMLResponse

from gammond.runtime.languages import N_
from gammond.web.console.frame import Section, TheConsole

staff = Section("/staff", N_("Staff"))
audit = Section("/audit", N_("Audit log"))


@staff.router.get("")
async def list_staff(console: TheConsole) -> HTMLResponse:
    required = console.services.house_rules.staff_need_second_factor
    return console.page("console/staff.html", required=required, **await console.read("staff"))


@audit.router.get("")
async def audit_log(console: TheConsole, name: str = "", before: int | None = None) -> HTMLResponse:
    entries = await console.read("audit", name=name.strip() or "all", before=before)
    return console.page("console/audit.html", sought=name, **entries)
