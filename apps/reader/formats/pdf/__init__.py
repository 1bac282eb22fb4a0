"""A PDF's words and where they stand, from its text layer or by OCR."""
