"""The games that are played on a backgammon board, each as the few rules in which it differs."""
