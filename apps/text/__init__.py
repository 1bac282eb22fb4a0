"""Small operations on strings that several apps need."""
