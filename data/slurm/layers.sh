#!/usr/bin/env bash
# Runs one breadth-first search on disk on a Slurm cluster, with a job array for each step:
#
#   FEWEST_SBATCH='--cpus-per-task=8 --mem=16G' layers.sh RESULTS PARTS explore|solve PUZZLE [ARGUMENT]...
#
# All nodes must see RESULTS. The script waits for each array, and prints the record, which is also in
# RESULTS/answer.jsonl. A task that is requeued goes on from its last unit, and so does the search if this is run again.
#
#   FEWEST            the command (default: fewest)
#   FEWEST_SBATCH     what each task asks Slurm for
set -euo pipefail
shopt -s nullglob

# A job learns all from its arguments, since a cluster may pass it no variables.
if [[ ${1:-} == --task ]]; then
    fewest=$2 results=$3 parts=$4 command=$5
    shift 5
    part=${SLURM_ARRAY_TASK_ID:-} cpus=${SLURM_CPUS_ON_NODE:-1} code=0
    megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cpus))}
    flags=(--scratch "$results/scratch" --format jsonl ${part:+--part "$part/$parts"})
    [[ " $* " == *" --threads"[\ =]* ]] || flags+=(--threads "$cpus")
    [[ " $* " == *" --memory"[\ =]* ]] || ((megabytes == 0)) || flags+=(--memory "$((megabytes * 9 / 10))M")
    "$fewest" "$command" "${flags[@]}" "$@" >"$results/${part:-last}.new" || code=$?
    # A limit is an answer, and the record says which.
    ((code == 0 || code == 3)) || exit $code
    mv "$results/${part:-last}.new" "$results/${part:-last}.step"
    exit
fi

if (($# < 4)) || [[ ! $2 =~ ^[1-9][0-9]*$ || ! $3 =~ ^(explore|solve)$ ]]; then
    echo "usage: layers.sh RESULTS PARTS explore|solve PUZZLE [ARGUMENT]..." >&2
    exit 2
fi
results=$(realpath -m -- "$1") parts=$2
shift 2
arguments=("$@")
fewest=$(realpath -s "$(command -v "${FEWEST:-fewest}")")
read -rd '' -a asked <<<"${FEWEST_SBATCH:-}" || true
mkdir -p "$results"

run() {
    rm -f "$results"/*.step
    sbatch --quiet --wait --job-name=fewest --requeue --open-mode=append --output="${results//%/%%}/log" "${asked[@]}" "$@" \
        "$0" --task "$fewest" "$results" "$parts" "${arguments[@]}" || true
}
records() { cat /dev/null "$results"/*.step; }

# A lost node costs an array, so only three bad ones in a row end the search.
failures=0
while true; do
    run --array="1-$parts"
    if records | grep -v -E '"limit":"(share|time|memory|disk)"' >/dev/null; then
        break
    elif (($(records | grep -c '"limit":"share"') == parts)); then
        failures=0
    elif ((++failures == 3)); then
        echo "error: tasks failed or met a limit; see $results/log and $results/*.step, and run this again to go on" >&2
        exit 1
    fi
done

# One run without parts reads the finished steps, and deletes them.
run
mv "$results/last.step" "$results/answer.jsonl"
cat "$results/answer.jsonl"
