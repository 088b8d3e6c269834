set shell := ["bash", "-euo", "pipefail", "-c"]
set positional-arguments

# List the recipes
default:
    @just --list --unsorted

# Run the tests
test:
    cargo test --workspace

# Build the wheel, and check and test the Python package
python:
    bash .ci/python

# Build the npm package and the playground, and check and test both
web:
    bash .ci/web

# Test the vector paths for Arm under emulation
arm:
    bash .ci/arm

# Check the library for wasm32
wasm:
    bash .ci/wasm

# Run everything that a change must pass
ci:
    bash .ci/run

# Run the benches whose "group/contender" matches a regular expression, and print their ratios
bench filter="":
    cargo bench --package fewest-benches -- --quiet "$1"

# Fuzz each target in turn, or just those named
fuzz seconds="30" *targets:
    #!/usr/bin/env bash
    set -euo pipefail
    cargo fuzz --version >/dev/null 2>&1 || cargo install cargo-fuzz --locked
    cp Cargo.lock fuzz/
    shift
    for target in ${*:-$(cargo fuzz list)}; do
        # Sanitizers need a nightly compiler.
        cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- \
            -max_total_time={{ seconds }} -max_len=1024 -timeout=60 -dict=fuzz/words.dict
    done

# Time the release binary on a case file, and discard the answers
time puzzle file *flags:
    @cargo build --quiet --release --package fewest-cli
    @cd {{ quote(invocation_directory()) }} && time {{ quote(release / "fewest") }} batch "$@" >/dev/null

# Check that a job array on a real, private Slurm gives the answers of a single run
slurm:
    cargo build --release --package fewest-cli
    bash data/slurm/test.sh {{ quote(release / "fewest") }}

# Install the last commit with cargo and with pip in every way, and solve a case with each
install-check:
    #!/usr/bin/env bash
    set -euo pipefail
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    # One build folder lets the two installs share their dependencies.
    export CARGO_TARGET_DIR="$scratch/target"
    git clone --quiet . "$scratch/clone"
    cd "$scratch"
    cargo install --locked --root from-git --git "file://$scratch/clone" fewest-cli

    for root in pip-git pip-sdist pip-wheel; do python3 -m venv "$root"; done
    pip-git/bin/pip install --quiet maturin "git+file://$scratch/clone"
    (cd clone && ../pip-git/bin/maturin build --quiet --release --sdist --out ../dist)
    pip-sdist/bin/pip install --quiet dist/*.tar.gz
    pip-wheel/bin/pip install --quiet dist/*.whl
    for root in pip-*; do
        "$root/bin/python" -c 'import fewest; assert fewest.solve("tiles", "867254301").length == 31'
    done

    (cd clone && cargo package --workspace --exclude fewest-benches --exclude fewest-python --exclude fewest-web --locked --no-verify)
    rm -rf clone
    mkdir unpacked
    # The crates are not published, so each stands in for its own release.
    echo '[patch.crates-io]' >patches.toml
    for crate in target/package/*.crate; do
        tar -xzf "$crate" -C unpacked
        folder=$(basename "$crate" .crate)
        echo "${folder%-*}.path = '$scratch/unpacked/$folder'" >>patches.toml
    done
    cargo install --config patches.toml --root from-crates --path unpacked/fewest-cli-*

    for root in from-git from-crates pip-*; do
        length=$(echo '123456780 -> 867254301' | "$root/bin/fewest" batch tiles --format lengths)
        echo "$root: $length moves, of 31"
        test "$length" = 31
    done

release := absolute_path(env("CARGO_TARGET_DIR", "target")) / "release"
