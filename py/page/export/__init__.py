"""Sharing, exporting and printing."""
