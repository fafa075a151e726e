"""Reports: one offline page per study, made from its summary.json alone."""
