"""The record as a whole: exporting, verifying, copying and restoring it."""
