# Needs the install extra `cluster`. docs/clusters.md says what to change for your site.
executor: slurm
jobs: 100
latency-wait: 60
# Without accounting, the default (sacct) never notices that a job has finished.
slurm-status-command: squeue
slurm-no-account: true
default-resources:
  mem_mb: 2000
  runtime: 60
set-resources:
  optimise: {runtime: 720}
  simulate: {runtime: 240}
  aggregate: {mem_mb: 4000}
