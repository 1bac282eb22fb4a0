"""The files that staff download: the memo, the sheet for counsel, Word and spreadsheets."""
