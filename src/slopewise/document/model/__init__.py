"""The frozen values that make up a document, and what must hold of them."""
