#!/usr/bin/env bash
# Runs array.sbatch, case.sh and layers.sh on a private Slurm, requeues a task of each, and compares the answers with one run.
# Then checks what the jobs ask of Slurm and of the command.
#
#   data/slurm/test.sh [FEWEST]      default: target/release/fewest
#
# Needs Debian's slurmctld, slurmd, slurm-client and munge. The daemons listen on 127.0.0.1 only, keep
# everything in a scratch folder, and end with this script.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
FEWEST=$(realpath "${1:-$here/../../target/release/fewest}")
PATH=$PATH:/usr/sbin
scratch=$(mktemp -d)
export FEWEST SLURM_CONF=$scratch/slurm.conf
unset FEWEST_CACHE_DIR FEWEST_SHARDS "${!SBATCH_@}"
daemons=()

fail() {
    echo "error: $*" >&2
    tail -n 15 "$scratch"/*.log "$scratch"/slurm-*.out "$scratch"/*/log >&2 2>/dev/null || true
    exit 1
}

# await WHAT COMMAND...
await() {
    local what=$1 deadline=$((SECONDS + 180))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for $what"
        sleep 0.1
    done
}

node_is_idle() { [[ $(sinfo --noheader --partition=all --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
task_is_pending() { [[ $(squeue --noheader --jobs="$1" --format=%T) == PENDING ]]; }

clean_up() {
    if ((${#daemons[@]} == 3)) && timeout 10 scancel --name=fewest 2>/dev/null; then
        for _ in {1..50}; do queue_is_empty && break || sleep 0.1; done
    fi
    for ((index = ${#daemons[@]} - 1; index >= 0; index--)); do
        kill "${daemons[index]}" 2>/dev/null && wait "${daemons[index]}" || true
    done
    rm -rf "$scratch"
}
trap clean_up EXIT

start_slurm() {
    local user port=$((20000 + RANDOM % 10000))
    user=$(id -un)
    chmod 755 "$scratch"
    mkdir "$scratch"/{state,spool}
    (umask 077 && head -c 128 /dev/urandom >"$scratch/munge.key")
    cat >"$SLURM_CONF" <<CONF
ClusterName=fewest
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/munge
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=2048
PartitionName=all Nodes=ALL Default=YES
PartitionName=other Nodes=ALL
CONF
    munged --foreground --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
        --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" &>"$scratch/munged.log" &
    daemons+=($!)
    await munged test -S "$scratch/munge.socket"
    slurmctld -D &>"$scratch/slurmctld.log" &
    daemons+=($!)
    slurmd -D -N localhost &>"$scratch/slurmd.log" &
    daemons+=($!)
    await "the node" node_is_idle
}

for program in "$FEWEST" munged slurmctld slurmd sbatch; do
    command -v "$program" >/dev/null || fail "$program is missing"
done
cd "$scratch"
start_slurm

# The baseline is slow enough that a task can be caught halfway.
"$FEWEST" generate tiles --size 3x3 --count 120 --seed 1 >cases.txt
FEWEST_CACHE_DIR=$scratch/tables "$FEWEST" batch tiles cases.txt --canonical --format jsonl >single.jsonl
job=$(sbatch --parsable --array=1-3 --mem=512M "$here/array.sbatch" \
    results tiles cases.txt --canonical --algorithm baseline)

await "the first record" test -s results/1.jsonl
scontrol requeue "${job}_1"
await "the requeued task" task_is_pending "${job}_1"
kept=$(wc -l <results/1.jsonl)
((kept < 40)) || fail "the task finished before it was requeued"
await "the array" queue_is_empty

"$FEWEST" merge results/*.jsonl >merged.jsonl || fail "the shards do not merge"
cmp merged.jsonl single.jsonl || fail "the merged run differs from the single run"
echo "ok: 3 shards equal the single run; shard 1 was requeued after $kept of its 40 cases"

hard=$("$FEWEST" generate tiles --size 4x4 --length 56 --seed 1)
export FEWEST_OPENING=1ms FEWEST_SBATCH=--mem=512M
# Linear conflicts alone are slow enough that a task can be caught halfway.
"$here/case.sh" case 3 tiles "$hard" --heuristic linear-conflict --checkpoint-every 50ms
requeue_one() {
    local task
    task=$(squeue --noheader --states=RUNNING --array --format=%i | grep _ | head -n 1)
    [[ -s case/so-far.jsonl && -n $task ]] && scontrol requeue "$task" 2>/dev/null
}
await "a task to requeue" requeue_one
await "the answer" test -s case/answer.jsonl
await "the last job" queue_is_empty
"$FEWEST" verify tiles case/answer.jsonl >/dev/null || fail "the parts' solution does not replay"
grep -q '"length":56,' case/answer.jsonl || fail "the parts give another length"
echo "ok: 3 parts prove 56 moves, with a task requeued"

counted=(explore tiles --size 4x4 --max-length 23)
"$here/layers.sh" layers 3 "${counted[@]}" --memory 48M >divided.jsonl &
requeue_a_step() {
    local task
    task=$(squeue --noheader --states=RUNNING --array --format=%i | grep _ | head -n 1)
    compgen -G 'layers/scratch/*/*-record*' >/dev/null && [[ -n $task ]] && scontrol requeue "$task" 2>/dev/null
}
await "a step to requeue" requeue_a_step
wait $! || fail "layers.sh fails"
"$FEWEST" "${counted[@]}" --format jsonl | cmp - divided.jsonl || fail "the divided count differs from the single run"
[[ -z $(ls layers/scratch) ]] || fail "the divided count leaves files"
echo "ok: 3 parts count the layers of a single run, with a task requeued"

# refused WORDS ARGUMENT...
refused() {
    local said
    said=$("$here/case.sh" "${@:2}" 2>&1) && fail "case.sh takes ${*:2}"
    [[ $said == *"$1"* ]] || fail "case.sh ${*:2} says: $said"
    queue_is_empty || fail "case.sh ${*:2} submits a job"
}
refused "another case" case 3 tiles 867254301 --heuristic linear-conflict
refused "another case" case 3 tiles "$hard" --heuristic linear-conflict --metric multi
refused "another case" case 2 tiles "$hard" --heuristic linear-conflict
mkdir unknown && cp case/*.part unknown
refused "unknown case" unknown 3 tiles 867254301
refused "sets --format" fresh 3 tiles 867254301 --format=csv
echo "ok: a folder serves one case"

# From here on the command notes its arguments, and the account and partition of its job.
cat >noting <<NOTING
#!/usr/bin/env bash
echo "\${SLURM_JOB_ACCOUNT:-} \${SLURM_JOB_PARTITION:-} \$*" >>"$scratch/calls"
exec "$FEWEST" "\$@"
NOTING
chmod +x noting
export FEWEST=$scratch/noting
# all_calls COMMAND WORDS: there was such a call, and each has the words.
all_calls() { grep -q " $1 " calls && ! grep " $1 " calls | grep -qv -e "$2"; }

"$FEWEST" generate tiles --size 4x4 --length 44 --seed 1 >board.txt
slow=(tiles --file board.txt --heuristic manhattan)
export FEWEST_OPENING=0.001ms
: >calls
SBATCH_EXPORT=NONE SBATCH_ACCOUNT=puzzles FEWEST_SBATCH='-p other -c 2 --mem-per-cpu 300M' \
    "$here/case.sh" bare 1 "${slow[@]}" --timeout 1h --max-length=40
await "the jobs that inherit nothing" queue_is_empty
grep -q '"lower_bound":42' bare/so-far.jsonl || fail "the search does not end at --max-length"
grep -q -e '--timeout 1h' calls || fail "no later array has the user's --timeout"
all_calls solve '--memory 540M' || fail "--mem-per-cpu is not held"
all_calls merge '^puzzles other ' || fail "a merge lacks the account or the partition"
all_calls solve '^puzzles other ' || fail "an array lacks the account or the partition"
echo "ok: under SBATCH_EXPORT=NONE the jobs keep the account, the partition and the limits"

: >calls
FEWEST_SBATCH='--account=puzzles --mem-per-cpu=400M' "$here/case.sh" bare 1 "${slow[@]}"
await "the jobs that inherit all" queue_is_empty
grep -q '"length":44,' bare/answer.jsonl || fail "the search does not go on without --max-length"
grep -q -e 'solve .*--max-length' calls || fail "no merge submitted an array"
all_calls solve '--memory 360M' || fail "an array has the memory of the merge"
all_calls merge '^puzzles all ' || fail "a merge lacks the account"
echo 867254301 >board.txt
refused "another case" bare 1 "${slow[@]}"
echo "ok: the search goes on with other limits, but not with an edited file"

: >calls
SLURM_MEM_PER_NODE=256 SBATCH_EXPORT=ALL sbatch --quiet --array=1 --mem-per-cpu=400M "$here/array.sbatch" \
    inherited tiles board.txt --resume --format jsonl --timeout 1h
sbatch --quiet --export=FEWEST --array=1 --mem=400M "$here/array.sbatch" named tiles board.txt
await "the arrays" queue_is_empty
all_calls batch '--memory 360M' || fail "an array has the memory of the job that submitted it"
cat inherited/1.jsonl named/1.jsonl | grep -c '"length":31,' | grep -qx 2 || fail "an array has no answer"
sbatch --quiet --wait --array=1 "$here/array.sbatch" named tiles cases.txt && fail "an array takes the results of other cases"
echo "ok: an array keeps its own memory and the user's flags, and refuses the results of other cases"
