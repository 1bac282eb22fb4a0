"""What site admins watch: the workers and their queues, and who opens each bill."""
