"""The result, the working, and the forms that ask more of a fit."""
