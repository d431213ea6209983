"""What follows from a document: the rows used, the fits, results and checks."""
