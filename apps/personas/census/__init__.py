"""What the U.S. Census Bureau's codes and tables mean, in the traits that personas have."""
