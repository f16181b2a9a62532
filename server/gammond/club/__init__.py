"""The live server: who is on, invitations, chat and tables. Knows no wire format."""
