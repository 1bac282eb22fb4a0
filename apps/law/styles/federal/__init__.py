"""The US federal style: “Section 5 of the Act is amended by striking ‘x’ and inserting ‘y’.”

It is read by recursive descent. Each file opens with its part of the grammar. Start at `sentences.py`.
"""
