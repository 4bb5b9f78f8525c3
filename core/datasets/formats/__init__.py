"""One reader a format. Each turns bytes into named arrays and tables, and infers nothing."""
