"""How people pause, resume, cancel and cap any job, on its page and through the API."""
