"""House bots, which log in and play as any client does."""
