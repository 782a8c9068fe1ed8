"""Finds and runs models, caches their vectors, shows progress and writes files."""
