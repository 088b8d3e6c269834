#!/usr/bin/env bash
# Solves one hard case on a Slurm cluster, with a job array for each depth:
#
#   FEWEST_SBATCH='--cpus-per-task=8 --mem=16G' case.sh RESULTS PARTS PUZZLE START [FLAG]...
#
# The flags go to `fewest solve`. The answer appears as RESULTS/answer.jsonl. A task that is requeued goes on from its
# checkpoint, and so does the whole search if this is run again.
#
#   FEWEST            the command (default: fewest)
#   FEWEST_CACHE_DIR  the table folder, which all nodes should see (default: RESULTS/tables)
#   FEWEST_SBATCH     what each task asks Slurm for
#   FEWEST_OPENING    the time of the first array, which passes the small depths in one go (default: 1m)
set -euo pipefail

if (($# < 3)); then
    echo "usage: case.sh RESULTS PARTS PUZZLE START [FLAG]..." >&2
    exit 2
fi
arguments=("$@")
results=$1 parts=$2
shift 2
export FEWEST=${FEWEST:-fewest} FEWEST_CACHE_DIR=${FEWEST_CACHE_DIR:-$results/tables}
# Slurm runs a copy of the script, from another folder.
export FEWEST_SCRIPT=${FEWEST_SCRIPT:-$(realpath "$0")}

field() { sed -nE "s/.*\"$1\":\"?([a-z0-9]+).*/\1/p" "$2"; }

# submit DEPTH: an array, and the job that merges it. Without a depth, the array runs for the opening time.
submit() {
    local array common=(--parsable --job-name=fewest --requeue --open-mode=append --output="$results/log")
    # shellcheck disable=SC2086
    array=$(FEWEST_STEP=search FEWEST_DEPTH=$1 sbatch "${common[@]}" ${FEWEST_SBATCH:-} --array="1-$parts" "$FEWEST_SCRIPT" "${arguments[@]}")
    FEWEST_STEP=merge FEWEST_DEPTH=$1 sbatch "${common[@]}" --mem=256M --dependency="afterany:${array%%;*}" "$FEWEST_SCRIPT" "${arguments[@]}" >/dev/null
}

search() {
    local part=$SLURM_ARRAY_TASK_ID flags=("$@") found
    [[ " $* " == *" --threads"* ]] || flags+=(--threads "${SLURM_CPUS_ON_NODE:-1}")
    [[ " $* " == *" --memory"* ]] || ((${SLURM_MEM_PER_NODE:-0} == 0)) || flags+=(--memory "$((SLURM_MEM_PER_NODE * 9 / 10))M")
    if [[ -n $FEWEST_DEPTH ]]; then flags+=(--max-length "$FEWEST_DEPTH"); else flags+=(--timeout "${FEWEST_OPENING:-1m}"); fi
    "$FEWEST" solve "${flags[@]}" --part "$part/$parts" --checkpoint "$results/$part.checkpoint" --format jsonl >"$results/$part.new"
    mv "$results/$part.new" "$results/$part.part"
    # Every part has ruled out what is shorter, so a solution at this depth leaves the others nothing to do.
    found=$(field upper_bound "$results/$part.part")
    if [[ -n $FEWEST_DEPTH && -n $found ]] && ((found <= FEWEST_DEPTH)); then
        scancel "$SLURM_ARRAY_JOB_ID"
    fi
}

merge() {
    local code=0 depth
    "$FEWEST" merge "$results"/*.part >"$results/so-far.jsonl" || code=$?
    if ((code == 0)); then
        mv "$results/so-far.jsonl" "$results/answer.jsonl"
        return
    fi
    depth=$(field lower_bound "$results/so-far.jsonl")
    if ((code != 3)) || [[ $depth == "$FEWEST_DEPTH" ]]; then
        echo "error: a part failed or ran out of time; run case.sh again to go on" >&2
        exit 1
    fi
    submit "$depth"
}

case ${FEWEST_STEP:-} in
search) search "$@" ;;
merge) merge ;;
*) mkdir -p "$results" && submit "" ;;
esac
