"""Evidence: a workspace's documents, their retrieval, and the web."""
