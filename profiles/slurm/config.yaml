# Needs the install extra `cluster`. docs/clusters.md says what to change for your site.
executor: slurm
jobs: 100
latency-wait: 60
# Without accounting, the default (sacct) never notices that a job has finished.
slurm-status-command: squeue
slurm-no-account: true
# Only a job that was cut off is tried again, with more time.
retries: 3
default-resources:
  # Only aggregate has the plan as an input, and it reads every result.
  mem_mb: 4000 if 'plan' in input.keys() else 2000
  # The most minutes that a job may ask for. The plan says how many it needs.
  runtime: 720
