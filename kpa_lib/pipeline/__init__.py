"""`analyze`, `match` and `revise`: from a table of premises to an `Analysis`."""
