"""Getting better at the game: positions to study, and practice from one's own errors."""
