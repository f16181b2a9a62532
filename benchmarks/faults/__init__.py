"""Play through crashes of the server and of Postgres, and an audit of what was stored."""
