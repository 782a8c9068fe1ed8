"""Reads whole judgments: their formats, their structure, which sentences argue and who speaks."""
