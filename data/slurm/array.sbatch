#!/usr/bin/env bash
# Solves a case file as a Slurm job array, a shard a task:
#
#   sbatch --array=1-16 --cpus-per-task=8 --mem=16G array.sbatch RESULTS PUZZLE FILE [FLAG]...
#   fewest merge RESULTS/*.jsonl > all.jsonl
#
# The flags go to `fewest batch`. A task that is requeued, or submitted again, goes on from its last record.
#
#   FEWEST            the command (default: fewest)
#   FEWEST_CACHE_DIR  the table folder, which all nodes should see (default: RESULTS/tables)
#   FEWEST_SHARDS     the number of shards, when the array holds only some of them: --array=3,7
#
# Where jobs inherit no variables, name these to sbatch: --export=FEWEST,FEWEST_CACHE_DIR
#
#SBATCH --job-name=fewest
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=1-N array.sbatch RESULTS PUZZLE FILE [FLAG]..." >&2
    exit 2
fi
results=$1
shift

shard=$SLURM_ARRAY_TASK_ID
shards=${FEWEST_SHARDS:-$SLURM_ARRAY_TASK_COUNT}
if [[ -z ${FEWEST_SHARDS:-} ]] && ((SLURM_ARRAY_TASK_MIN != 1 || SLURM_ARRAY_TASK_MAX != shards)); then
    echo "error: number the tasks from 1 without gaps, or set FEWEST_SHARDS" >&2
    exit 2
fi

if ! command -v "${FEWEST:-fewest}" >/dev/null; then
    echo "error: the command ${FEWEST:-fewest} is not found; give sbatch --export=FEWEST=PATH" >&2
    exit 2
fi

# Not every cluster confines a task, and an unconfined one would take the whole node. The user's flags win.
# SLURM_CPUS_PER_TASK is set only by --cpus-per-task, whereas SLURM_CPUS_ON_NODE counts CPUs however they were
# asked for. A memory of 0 means the whole node.
threads=${SLURM_CPUS_ON_NODE:-${SLURM_CPUS_PER_TASK:-1}}
# An array that another job submitted inherits that job's memory beside its own, and only Slurm can say which is which.
kinds=("${!SLURM_MEM_PER_@}")
if ((${#kinds[@]} > 1)); then
    case $(scontrol show job "${SLURM_ARRAY_JOB_ID}_$shard" || true) in
    *MemPerTres=*) unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU ;;
    *MinMemoryCPU=*) unset SLURM_MEM_PER_NODE ;;
    esac
fi
if [[ -n ${SLURM_MEM_PER_NODE:-} ]]; then
    megabytes=$SLURM_MEM_PER_NODE
elif [[ -n ${SLURM_MEM_PER_CPU:-} ]]; then
    megabytes=$((SLURM_MEM_PER_CPU * threads))
else
    megabytes=$((${SLURM_MEM_PER_GPU:-0} * ${SLURM_GPUS_ON_NODE:-0}))
fi

declare -A flags=([--threads]=$threads [--format]=jsonl [--resume]="")
((megabytes == 0)) || flags[--memory]=$((megabytes * 9 / 10))M
for word; do
    case ${word%%=*} in
    --threads | --memory | --format | --resume) unset "flags[${word%%=*}]" ;;
    --shard | --output | --force)
        echo "error: array.sbatch chooses the shard and its file, and resumes it; leave out ${word%%=*}" >&2
        exit 2
        ;;
    --) break ;;
    esac
done
own=(--shard "$shard/$shards" --output "$results/$shard.jsonl")
for name in "${!flags[@]}"; do own+=("$name" ${flags[$name]:+"${flags[$name]}"}); done

export FEWEST_CACHE_DIR=${FEWEST_CACHE_DIR:-$results/tables}
mkdir -p "$results"
exec "${FEWEST:-fewest}" batch "${own[@]}" "$@"
