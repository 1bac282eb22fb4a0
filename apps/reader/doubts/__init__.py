"""The reader's checks on itself. What they find is put to staff before any run starts."""
