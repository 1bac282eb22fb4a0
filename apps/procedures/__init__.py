"""The four ways of deliberating, a folder each, and the interface that they implement."""
