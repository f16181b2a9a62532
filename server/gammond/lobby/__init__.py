"""Who is on, and what they do between moves: talk, invite, watch, resume."""
