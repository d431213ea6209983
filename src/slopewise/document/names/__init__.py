"""What each name in a formula stands for, and so what depends on what."""
