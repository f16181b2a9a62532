"""The rules of backgammon. Pure and immutable: time and dice come in as arguments."""
