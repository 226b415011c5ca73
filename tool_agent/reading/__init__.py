"""Readers that turn words into values: numbers, units, currencies, dates, times and places.

A `read_…` function parses a whole text. A `scan_…` function parses what starts at a position in a longer
text, and also returns where it ends.
"""
