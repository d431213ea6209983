"""The dialog in which an edit is typed, with its live preview, and the fields that go in it."""
