"""The tabs of the page Your data."""
