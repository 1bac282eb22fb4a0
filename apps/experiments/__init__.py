"""Many runs compared: ensembles here, and A/B experiments in `ab/`."""
