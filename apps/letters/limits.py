"""The limits on letters. docs/letters.md states them."""

MOST_LETTERS = 20_000  # on one bill
MOST_FILES_AT_ONCE = 100
LARGEST_SPREADSHEET = 50 * 2**20
LONGEST_LETTER = 1_000_000  # characters, which is some 300 pages
MOST_SENDERS = 10_000_000  # of one letter
LONGEST_NAME = 200
LONGEST_ASK = 300
LONGEST_QUOTATION = 1_100
MOST_SEATS = 4
