"""Two sides research a question, cross-examine each other and negotiate."""
