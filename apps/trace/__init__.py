"""Why did it say that? A job's calls as the journal has them, and questions asked afterwards."""
