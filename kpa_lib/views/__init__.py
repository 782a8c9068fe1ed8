"""An `Analysis` as text, plots, a report or sheets."""
