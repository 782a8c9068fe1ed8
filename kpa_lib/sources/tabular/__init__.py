"""One reader per table format, and the search for the header that they share."""
