"""Tables as people save them, read and written. It knows nothing of what they hold."""
