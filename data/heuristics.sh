#!/bin/sh
# The mean nodes that each heuristic expands, on ten 3x3 boards of each length.
set -eu

lengths='8 14 20'
printf '%-24s' length
printf '%8d' $lengths
echo
for algorithm in astar ida; do
    for heuristic in none misplaced manhattan linear-conflict pattern-database; do
        printf '%-7s%-17s' $algorithm $heuristic
        for length in $lengths; do
            fewest generate tiles --size 3x3 --length "$length" --count 10 --seed 1 |
                fewest batch tiles --algorithm $algorithm --heuristic $heuristic --threads 1 --stats --format csv |
                awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "expanded") column = i; next } { sum += $column } END { printf "%8.0f", sum / (NR - 1) }'
        done
        echo
    done
done
