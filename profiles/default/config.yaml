keep-going: true
rerun-incomplete: true
scheduler: greedy
# Each job's record decides whether it is stale. Snakemake's other triggers would repeat sound jobs.
rerun-triggers: [mtime]
max-checksum-file-size: 20MB  # a prepared dataset that is made again, unchanged, repeats no job
# The scheduler wakes once in this span for every job so far.
max-jobs-per-timespan: 300/3s
