//! The examples at the foot of each `--help`.

pub(super) const FEWEST: &str = "\
Examples:
  fewest solve tiles 867254301              a 3x3 board; 0 or . is the blank
  fewest solve cups 'WWW*BBB' mirror        frogs that change sides
  fewest solve cube \"R U R' U'\"             a scramble of Rubik's cube
  fewest batch tiles cases.txt              a case a line
  fewest judge nine-grid input.txt          an online judge's format
  fewest explore tiles --size 3x3           every position, by distance

Exit codes:
  0    every case was answered; unsolvable, proved, is an answer
  1    a file could not be read or written, or a check found a fault
  2    bad usage or bad input
  3    a limit stopped a case
  130  interrupted; what was written is whole records";

pub(super) const SOLVE: &str = "\
Examples:
  fewest solve tiles 12345678. 123.46758 --show
  fewest solve tiles '5 1 2 4/9 6 3 8/13 10 7 11/0 14 15 12' --svg solution.svg
  fewest solve tiles --file board.txt --goal snail --timeout 10s
  fewest solve cups '*12345678' '*87654321' --ring --reach 2
  fewest solve cube \"[R, U] F2\" --metric quarter --all
  fewest solve tiles --file 7x7.txt --quick
  fewest solve maze --file maze.txt";

pub(super) const BATCH: &str = "\
A case is `[ID:] START [-> GOAL]` or `START GOAL`, and # starts a comment. CSV under a header that has
`start`, and JSON Lines, are read too.

Examples:
  fewest batch tiles cases.txt
  fewest batch cups rows.txt --goal mirror --format csv
  fewest batch tiles hard.txt --timeout 1h --format jsonl --output results.jsonl --resume
  fewest batch tiles hard.txt --shard 2/8 --format jsonl --output 2.jsonl";

pub(super) const ESTIMATE: &str = "\
Examples:
  fewest estimate tiles --file board.txt --goal blank-first
  fewest estimate tiles --file board.txt --max-length 104 --format jsonl";

pub(super) const JUDGE: &str = "\
Examples:
  printf '12345678.\\n123.46758\\n' | fewest judge nine-grid
  fewest judge abbott mazes.txt";

pub(super) const REGIONS: &str = "\
Examples:
  fewest regions grid.txt
  fewest regions map.txt --mark '#' --neighbours 4 --areas --svg islands.svg
  fewest regions mask.csv --background 0 --equal --labels";

pub(super) const EXPLORE: &str = "\
Examples:
  fewest explore tiles --size 3x3
  fewest explore tiles --size 4x4 --max-length 20 --format jsonl
  fewest explore cups 'WWWW*BBBB' --svg layers.svg
  fewest explore maze --file maze.txt";

pub(super) const GENERATE: &str = "\
Examples:
  fewest generate tiles --size 4x4 --count 100 --seed 7
  fewest generate cups --goal 'WWWW*BBBB' --count 10 --length 12";

pub(super) const VERIFY: &str = "\
Examples:
  fewest batch tiles cases.txt --format jsonl | fewest verify tiles
  fewest verify cups results.jsonl --reach 2 --optimal";

pub(super) const MERGE: &str = "\
Example:
  fewest batch tiles cases.txt --shard 1/2 --format jsonl --output 1.jsonl
  fewest batch tiles cases.txt --shard 2/2 --format jsonl --output 2.jsonl
  fewest merge 1.jsonl 2.jsonl > all.jsonl";

pub(super) const TABLES: &str = "\
Nobody has to run this: solve and batch build the tables that pay for themselves. Tables live in
FEWEST_CACHE_DIR, else in the platform's cache folder.

Examples:
  fewest tables build tiles --size 4x4 --goal blank-first
  fewest tables build tiles --size 5x5 --memory 8G
  fewest tables list";

pub(super) const COMPLETIONS: &str = "\
Examples:
  source <(fewest completions bash)
  fewest completions fish > ~/.config/fish/completions/fewest.fish";
