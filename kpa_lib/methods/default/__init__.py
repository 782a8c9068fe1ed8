"""The default method, `ClaimSelection`, and its steps."""
