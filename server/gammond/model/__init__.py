"""Plain values that the parts of the server hand to each other."""
