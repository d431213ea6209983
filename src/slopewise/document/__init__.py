"""What the student entered, as frozen values, and edits as functions of them."""
