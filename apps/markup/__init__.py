"""A bill's markup: the amendments that members have filed, weighed together and put in voting order."""
