#!/usr/bin/env bash
# Solves one hard case on a Slurm cluster, with a job array for each depth:
#
#   FEWEST_SBATCH='--cpus-per-task=8 --mem=16G' case.sh RESULTS PARTS PUZZLE START [FLAG]...
#
# The flags go to `fewest solve`. The answer appears as RESULTS/answer.jsonl. A task that is requeued goes on from its
# checkpoint, and so does the whole search if this is run again. --timeout limits each task, and --max-length the depth.
#
#   FEWEST            the command (default: fewest)
#   FEWEST_CACHE_DIR  the table folder, which all nodes should see (default: RESULTS/tables)
#   FEWEST_SBATCH     what each task asks Slurm for; the job that merges them asks for the same, but for its size
#   FEWEST_OPENING    the time of the first array, which passes the small depths in one go (default: 1m)
set -euo pipefail
shopt -s nullglob

refuse() {
    echo "error: $*" >&2
    exit 2
}

# A job learns its step from its arguments, since a cluster may pass it no variables.
step=start depth=
if [[ ${1:-} == --step ]]; then
    step=$2 depth=$3
    shift 3
fi
if (($# < 3)); then
    echo "usage: case.sh RESULTS PARTS PUZZLE START [FLAG]..." >&2
    exit 2
fi
results=$(realpath -m -- "$1") parts=$2
shift 2
arguments=("$@")
[[ $parts =~ ^[1-9][0-9]*$ ]] || refuse "PARTS is $parts; give a number from 1"

# The limits may change between runs. All other words say which case this is.
declare -A limits=()
words=()
while (($#)); do
    name=${1%%=*}
    case $name in
    --threads | --memory | --timeout | --max-length | --checkpoint-every)
        [[ -z ${limits[$name]:-} ]] || refuse "$name is given twice"
        if [[ $1 == *=* ]]; then limits[$name]=${1#*=}; else shift && limits[$name]=${1:-}; fi
        [[ -n ${limits[$name]} ]] || refuse "$name needs a value"
        ;;
    --part | --checkpoint | --format) refuse "case.sh sets $name itself; leave it out" ;;
    --) words+=("$@") && break ;;
    *) words+=("$1") ;;
    esac
    shift
done
longest=${limits[--max-length]:-}
[[ $longest =~ ^[0-9]*$ ]] || refuse "--max-length is $longest; give a whole number"
[[ " ${words[*]} " != *" --file"[\ =]"- "* ]] || refuse "a job cannot read this standard input; give --file a file"

field() { sed -nE "s/.*\"$1\":\"?([a-z0-9]+).*/\1/p" "$2"; }

# The case, with a checksum for each word that names a file.
describe() {
    local word
    echo "$parts parts"
    for word in "${words[@]}"; do
        printf '%s\n' "$word"
        if [[ -f ${word#--*=} ]]; then cksum <"${word#--*=}"; fi
    done
}

check_folder() {
    [[ $(describe) == "$(<"$results/case")" ]] ||
        refuse "$results was used for another case, other flags or another number of parts (see $results/case); choose another folder"
}

# A time such as 90, 1.5h or 1m30s. One that cannot be read is 0, so it is passed on and the command says why.
milliseconds() {
    awk -v time="${1// /}" 'BEGIN {
        split("ms 1 s 1000 m 60000 h 3600000 d 86400000", pairs)
        for (i = 1; i < 10; i += 2) unit[pairs[i]] = pairs[i + 1]
        for (time = tolower(time); match(time, /^[0-9.]+[a-z]*/); time = substr(time, RLENGTH + 1)) {
            name = substr(time, 1, RLENGTH)
            number = name
            sub(/^[0-9.]+/, "", name)
            sub(/[a-z]+$/, "", number)
            sum += number * unit[name == "" ? "s" : name ~ /^(ms|milli)/ ? "ms" : substr(name, 1, 1)]
        }
        printf "%.0f", time == "" ? sum : 0
    }'
}

# submit DEPTH: an array, and the job that merges it. Without a depth, the array runs for the opening time.
submit() {
    local array word is_size=false asked small=()
    local common=(--parsable --job-name=fewest --requeue --open-mode=append --output="${results//%/%%}/log")
    read -rd '' -a asked <<<"$FEWEST_SBATCH" || true
    for word in "${asked[@]}"; do
        case $word in
        --mem* | -c* | --cpus-per-* | --mincpus* | -n* | --ntasks* | --exclusive* | -G* | --gpu* | --gres* | --tres-* | --tmp*) is_size=true ;;
        -*) is_size=false ;;
        esac
        $is_size || small+=("$word")
    done
    # Slurm would hand what describes this job on to the next ones.
    unset "${!SLURM_MEM_PER_@}" "${!SLURM_CPUS_@}" "${!SLURM_GPUS@}" "${!SLURM_ARRAY_@}" "${!SLURM_NTASKS@}" SLURM_TRES_PER_TASK
    array=$(sbatch "${common[@]}" "${asked[@]}" --array="1-$parts" "$0" --step search "$1" "$results" "$parts" "${arguments[@]}")
    sbatch "${common[@]}" "${small[@]}" --mem=256M --dependency="afterany:${array%%;*}" \
        "$0" --step merge "$1" "$results" "$parts" "${arguments[@]}" >/dev/null
}

start() {
    local command name earlier=("$results"/*.part "$results"/answer.json[l])
    command=$(command -v "${FEWEST:-fewest}") || refuse "the command ${FEWEST:-fewest} is not found; set FEWEST to its path"
    mkdir -p "$results"
    if [[ ! -e $results/case ]]; then
        ((${#earlier[@]} == 0)) || refuse "$results holds the results of an unknown case; choose another folder"
        describe >"$results/case"
    fi
    check_folder
    if [[ -s $results/answer.jsonl ]]; then
        echo "$results/answer.jsonl has the answer already" >&2
        return
    fi
    export FEWEST_CACHE_DIR=${FEWEST_CACHE_DIR:-$results/tables}
    FEWEST=$(realpath -s "$command") FEWEST_SBATCH=${FEWEST_SBATCH:-} FEWEST_OPENING=${FEWEST_OPENING:-1m}
    {
        printf 'cd %q\n' "$PWD"
        for name in PATH "${!FEWEST@}" "${!SBATCH_@}"; do printf 'export %s=%q\n' "$name" "${!name}"; done
    } >"$results/settings.new"
    mv "$results/settings.new" "$results/settings"
    submit ""
}

search() {
    local part=$SLURM_ARRAY_TASK_ID cpus=${SLURM_CPUS_ON_NODE:-1} flags=() name found megabytes
    megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cpus + ${SLURM_MEM_PER_GPU:-0} * ${SLURM_GPUS_ON_NODE:-0}))}
    : "${limits[--threads]:=$cpus}"
    ((megabytes == 0)) || : "${limits[--memory]:=$((megabytes * 9 / 10))M}"
    if [[ -n $depth ]]; then
        limits[--max-length]=$depth
    elif [[ -z ${limits[--timeout]:-} ]] || (($(milliseconds "$FEWEST_OPENING") < $(milliseconds "${limits[--timeout]}"))); then
        limits[--timeout]=$FEWEST_OPENING
    fi
    for name in "${!limits[@]}"; do flags+=("$name" "${limits[$name]}"); done
    "$FEWEST" solve "${flags[@]}" --part "$part/$parts" --checkpoint "$results/$part.checkpoint" --format jsonl \
        "${words[@]}" >"$results/$part.new"
    mv "$results/$part.new" "$results/$part.part"
    # Every part has ruled out what is shorter, so a solution at this depth leaves the others nothing to do.
    found=$(field upper_bound "$results/$part.part")
    if [[ -n $depth && -n $found ]] && ((found <= depth)); then
        scancel "$SLURM_ARRAY_JOB_ID"
    fi
}

merge() {
    local code=0 bound
    "$FEWEST" merge "$results"/*.part >"$results/so-far.jsonl" || code=$?
    if ((code == 0)); then
        mv "$results/so-far.jsonl" "$results/answer.jsonl"
        return
    fi
    bound=$(field lower_bound "$results/so-far.jsonl")
    if ((code != 3)) || ((bound <= ${depth:--1})); then
        echo "error: a part failed or ran out of time; run case.sh again to go on" >&2
        exit 1
    fi
    if [[ -n $longest ]] && ((bound > 10#$longest)); then
        echo "no solution is within --max-length $longest; $results/so-far.jsonl has the bound" >&2
        exit 3
    fi
    submit "$bound"
}

if [[ $step != start ]]; then
    # shellcheck source=/dev/null
    source "$results/settings"
    # A file of the case may have been edited since.
    check_folder
fi
case $step in
start) start ;;
search) search ;;
merge) merge ;;
*) refuse "there is no step $step" ;;
esac
