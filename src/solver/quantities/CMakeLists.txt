# Only headers.
