"""Least squares of every kind, and the statistics of a fit."""
