"""What every procedure does with the amendments that it has arrived at, so that a chair can use them."""
