"""A picture as a few primitives, and placing them in pixels."""
