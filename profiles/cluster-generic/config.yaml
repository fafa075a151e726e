# Needs the install extra `cluster`. Replace the two commands with your scheduler's.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  --output=.snakemake/job-%j.log
cluster-generic-cancel-cmd: scancel
jobscript: jobscript.sh
jobs: 100
latency-wait: 60
# Only a job that was cut off is tried again, with more time.
retries: 3
default-resources:
  # Only aggregate has the plan as an input, and it reads every result.
  mem_mb: 4000 if 'plan' in input.keys() else 2000
  # The most minutes that a job may ask for. The plan says how many it needs.
  runtime: 720
