#!/usr/bin/env bash
# Runs array.sbatch and case.sh on a private Slurm, requeues a task of each, and compares the answers with one run.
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
unset FEWEST_CACHE_DIR FEWEST_SHARDS
daemons=()

fail() {
    echo "error: $*" >&2
    tail -n 15 "$scratch"/*.log "$scratch"/slurm-*.out >&2 2>/dev/null || true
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

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
task_is_pending() { [[ $(squeue --noheader --jobs="$1" --format=%T) == PENDING ]]; }

clean_up() {
    if [[ -n ${job:-} ]] && timeout 10 scancel "$job" 2>/dev/null; then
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
