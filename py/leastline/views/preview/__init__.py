"""The preview of a link or a reload, which static/preview.js paints before Python starts."""
