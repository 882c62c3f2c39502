#!/bin/sh
# Usage: slurm.sh SHARDS ARGUMENT...
# Runs `gallivant run ARGUMENT...` as a Slurm job array, merges the shards into gallivant-out, and exits as `merge` does.
# The current folder must be one that all nodes share.
set -eu

shards=$1
shift
folder=$(mktemp -d shards-XXXXXX)
array=$(sbatch --parsable --array "1-$shards" --output "$folder/%a.log" /dev/stdin "$folder" "$@" <<'JOB'
#!/bin/sh
folder=$1
shift
exec gallivant run --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --out "$folder/$SLURM_ARRAY_TASK_ID" "$@"
JOB
)
# A shard that finds a fault exits with 1, so the merge must follow any ending.
exec srun --quiet --dependency "afterany:${array%%;*}" sh -c 'exec gallivant merge "$0"/*/' "$folder"
