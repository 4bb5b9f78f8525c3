"""What makes the lab quick for many viewers: one cache and one background queue."""
