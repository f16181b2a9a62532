"""Whether the engine can run on this machine, found out without loading it."""

import platform
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# bgsage uses these without asking, and dies of an illegal instruction where they are missing.
_X86_FEATURES = ("avx2", "fma")


@cache
def unavailable_reason() -> str | None:
    """Why there can be no bots and no analysis here, as a clause; None if there can."""
    machine = platform.machine()
    if find_spec("bgsage") is None:
        return (
            f"the bgsage engine is not installed ({sys.platform} on {machine}; "
            "it has wheels for Linux on x86_64 and for macOS)"
        )
    if machine == "x86_64":
        features = _processor_features()
        if missing := [name.upper() for name in _X86_FEATURES if name not in features]:
            return f"this processor lacks {' and '.join(missing)}, which the bgsage engine needs"
    return None


def _processor_features() -> set[str]:
    try:
        if sys.platform == "darwin":
            keys = ["machdep.cpu.features", "machdep.cpu.leaf7_features"]
            listing = subprocess.check_output(["/usr/sbin/sysctl", "-n", *keys], text=True)
        else:
            listing = Path("/proc/cpuinfo").read_text()
    except (OSError, subprocess.CalledProcessError):
        return set()
    return set(listing.lower().split())
