"""Finds the figures in running text, and what the words around them say."""
