#!/bin/sh
# Says whether the scheduler still lists a job. Snakemake checks the outputs of one that has left,
# so a job that was killed for its memory or time is retried and not waited for.
id=$(printf '%s' "$1" | grep -oE '[0-9]+' | head -n 1)
lister=$(command -v bjobs || command -v qstat || command -v squeue) || exit 1
listing=$("$lister" 2>&1) || case $listing in
    *"No unfinished job"*) ;;
    *) echo running && exit ;; # the scheduler did not answer
esac
if printf '%s\n' "$listing" | grep -E "^ *$id([^0-9]|$)" | grep -qv ' C '; then
    echo running
else
    echo success
fi
