"""Units: how they are written, what they are worth, and their algebra."""
