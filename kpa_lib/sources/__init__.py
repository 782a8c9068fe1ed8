"""Data sets, tables and judgments, as tables of premises."""
