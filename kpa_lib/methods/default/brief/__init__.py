"""The brief of one judgment."""
