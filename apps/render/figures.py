"""Shares and sums of money, as pages and documents print them."""

import math


def percent(share: float) -> str:
    """Rounded down, so that a figure just short of a threshold never reads as reaching it."""
    return f"{math.floor(share * 1000 + 1e-6) / 10:g}%"


def dollars(amount: float) -> str:
    """Small sums keep two significant figures, so that a cheap run does not read as free."""
    if not amount or amount >= 0.1:
        return f"${amount:,.2f}"
    exponent = int(f"{amount:.1e}".partition("e")[2])
    return f"${amount:.{max(2, 1 - exponent)}f}"
