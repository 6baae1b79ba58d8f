"""Automatic saving of documents in the browser's storage."""
