"""The document, the selection and the commands, which every view shares."""
