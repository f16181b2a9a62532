"""What the fork server imports, so that no process has to."""

import gc

import gammond.app.roles
import gammond.app.single
import gammond.cli.serve  # noqa: F401
from gammond.cluster.version import message_version

message_version()
gc.freeze()
