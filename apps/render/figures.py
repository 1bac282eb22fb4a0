def dollars(amount: float) -> str:
    """Small sums keep two significant figures, so that a cheap run does not read as free."""
    if not amount or amount >= 0.1:
        return f"${amount:,.2f}"
    return f"${amount:.{max(2, 1 - int(f'{amount:.1e}'.partition('e')[2]))}f}"
