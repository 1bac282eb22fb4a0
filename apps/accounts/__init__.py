"""Users, sign-in, workspaces, roles, budgets, the audit log, and the one permission layer."""
