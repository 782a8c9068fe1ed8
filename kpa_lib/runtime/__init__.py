"""Runs models: finds them, converts them to int8 and remembers what they returned."""
