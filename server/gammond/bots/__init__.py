"""House bots: ordinary members of the club."""
