"""The whip sheet: real members' positions, and the package that wins a majority."""
