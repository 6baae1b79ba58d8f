"""The reader's first stage: identify a file's type and decode its bytes."""
