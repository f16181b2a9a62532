"""Who may ask the engine for what, and the jobs that follow."""
