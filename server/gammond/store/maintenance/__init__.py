"""What `gammond db` does: checking, backing up, restoring and copying a whole database."""
