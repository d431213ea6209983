"""What each plot shows."""
