"""Install policies of a machine, a user or a project. Each file can only add restrictions."""
