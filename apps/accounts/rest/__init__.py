"""What every part of the API is built from."""
