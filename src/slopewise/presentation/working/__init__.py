"""The working: how the fit on screen follows from the student's own numbers."""
