# Loaded for every run, and overrides --profile on shared keys, so keep it small.
# A study locks its own results folder in a way that a killed run cannot leave behind.
nolock: true
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy
# A job's path holds a digest of all that it depends on, so nothing else need rerun it.
rerun-triggers: [mtime, params]
# A rule only hands its job to a worker process, so it needs no process of its own.
force-use-threads: true
