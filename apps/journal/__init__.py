"""Durable jobs. Each model call is stored before its answer is used, so that any job can resume."""
