"""Distributions, means, and the other values that are taken from many readings."""
