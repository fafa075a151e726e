# Needs the install extra `cluster`. Replace the two commands with your scheduler's.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  --output=.snakemake/job-%j.log
cluster-generic-cancel-cmd: scancel
jobs: 100
latency-wait: 60
default-resources:
  mem_mb: 2000
  runtime: 60
set-resources:
  optimise: {runtime: 720}
  simulate: {runtime: 240}
  aggregate: {mem_mb: 4000}
