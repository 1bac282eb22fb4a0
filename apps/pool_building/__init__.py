"""A model's help with a pool: auditioning a persona, and drafting stakeholders."""
