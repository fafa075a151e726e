"""Studies: from one YAML file to a plan, jobs and results."""
