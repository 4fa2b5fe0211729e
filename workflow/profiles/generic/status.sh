#!/bin/sh
# Says whether the scheduler still lists a job. Snakemake checks the outputs of one that has left,
# so a job that was killed for its memory or time is retried and not waited for.
id=$(printf '%s' "$1" | grep -oE '[0-9]+' | head -n 1)
[ -n "$id" ] || { echo failed && exit; }
lister=$(command -v bjobs || command -v qstat || command -v squeue) || exit 1
listing=$("$lister" 2>&1) || case $listing in
    *"No unfinished job"*) ;;
    *) echo running && exit ;; # the scheduler did not answer
esac
case $(printf '%s\n' "$listing" | grep -E "^ *$id([^0-9]|$)") in
    *" Eqw "*) echo failed ;; # SGE could not start it, and lists it for ever
    "" | *" C "*) echo success ;;
    *) echo running ;;
esac
