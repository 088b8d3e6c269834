// The packed package, installed into a folder of its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const data = (name) => readFileSync(path(`../../data/${name}`), "utf8");
const lines = (name) =>
  data(name)
    .split("\n")
    .filter((line) => line.trim() && !line.startsWith("#"));
const folder = mkdtempSync(join(tmpdir(), "fewest-"));
after(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "package.json"), "{}");
execFileSync("npm", ["install", "--offline", path("../dist/fewest.tgz")], { cwd: folder });
writeFileSync(join(folder, "all.mjs"), 'export * from "fewest";');
const fewest = await import(pathToFileURL(join(folder, "all.mjs")));
const { solve, solutions, explore, generate, regions, view } = fewest;
const run = (script, ...flags) =>
  execFileSync(process.execPath, [...flags, "--input-type=module", "-e", script], {
    cwd: folder,
    encoding: "utf8",
  });

test("the case files have their recorded lengths", async () => {
  for (const [puzzle, file] of [
    ["tiles", "tiles-3x3"],
    ["tiles", "tiles-4x4"],
    ["cups", "cups"],
    ["blocks", "blocks"],
  ]) {
    const answers = await Promise.all(lines(`cases/${file}.txt`).map((line) => solve(puzzle, line)));
    assert.deepEqual(
      answers.map((answer) => answer.length ?? -1),
      lines(`cases/${file}.lengths`).map(Number),
      file,
    );
  }
});

test("the vector paths give the lengths of the plain search", async () => {
  const pancakes = { definition: data("puzzles/pancakes.toml") };
  const cases = [
    ["cube", "R U2 F' D"],
    ["skewb", "R U' L B'"],
    [pancakes, "4 3 1 2 6 5 7 8 9 10 11"],
    [{ definition: data("puzzles/towers.toml") }],
  ];
  for (const [puzzle, start] of cases) {
    const plain = await solve(puzzle, start, { algorithm: "baseline", canonical: true });
    for (const algorithm of ["auto", "bidirectional"])
      assert.deepEqual(await solve(puzzle, start, { algorithm, canonical: true }), plain);
  }
  assert.equal((await solve("cube", "R U R' U' R' F R2 U' R' U' R U R' F'")).length, 11);
  const { states, radius } = await explore("tiles", null, { size: [2, 5] });
  assert.deepEqual([states, radius], [1814400, 55]);
});

test("options are the flags", async () => {
  assert.equal(
    (
      await solve(
        "tiles",
        [
          [8, 6, 7],
          [2, 5, 4],
          [3, 0, 1],
        ],
        { count: true },
      )
    ).solutions,
    40,
  );
  assert.equal((await solve("tiles", "123456708", { goal: ["123405786", "ordered"] })).length, 1);
  assert.equal(
    (await solve({ definition: data("puzzles/towers.toml") }, null, { set: ["discs=3"] })).length,
    7,
  );
  assert.equal((await solutions("tiles", "867254301", { most: 3 })).length, 3);
  assert.notDeepEqual(
    ...(await Promise.all([0, 1].map(() => generate("skewb", { scrambles: true, count: 2 })))),
  );
  assert.deepEqual((await regions("@*\n*@", { neighbours: 4 })).areas, [1, 1]);
  await assert.rejects(solve("tiles", "123456780", { maxLenght: 3 }), /no option --max-lenght/);
  await assert.rejects(solve({ definition: 'goal = "x =="\n[state]\nx = 1' }), fewest.InputError);
  await assert.rejects(explore("tiles", null, { size: "4x4" }), fewest.LimitError);
});

test("every solution can be played, and the cells spell the position", async () => {
  const cases = [
    ["tiles", "1 2 3/0 4 6/7 5 8"],
    ["tiles", "[[1,0,2]]"],
    ["cups", "WW*BB -> mirror"],
    ["rush-hour", "AA.B/...B/.CC./...."],
    ["cube", "R U F"],
    ["pyraminx", "U L r"],
    ["maze", data("cases/maze.txt")],
    [{ definition: data("puzzles/jugs.toml") }],
    [{ definition: data("puzzles/pancakes.toml") }, "3 1 2 4 5 6 7 8 9 10 11"],
  ];
  for (const [puzzle, start] of cases) {
    const { moves, length } = await solve(puzzle, start);
    const [first, second, last] = await Promise.all(
      [0, 1, length].map((count) => view(puzzle, start, { played: moves.slice(0, count) })),
    );
    assert.deepEqual([first.isSolved, last.isSolved, last.length], [false, true, length]);
    assert.equal(
      (await solve(puzzle, second.start, { goal: second.goal })).length - second.repeated,
      length - 1,
    );
    const { cells, paints, after } = first.still;
    assert.equal(cells.map((cell) => cell.before + paints[cell.paint].text).join("") + after, first.start);
  }
  await assert.rejects(view("tiles", "123456780", { played: ["D"] }), /not allowed/);
});

test("a search can be aborted or stopped, and the next one is served", async () => {
  const [hopeless] = await generate("tiles", { size: "6x6", seed: 1 });
  const [aborter, stopper] = [new AbortController(), new AbortController()];
  await assert.rejects(
    solve("tiles", hopeless, { signal: aborter.signal, onProgress: () => aborter.abort() }),
    { name: "AbortError" },
  );
  const stopped = await solve("tiles", hopeless, { stop: stopper.signal, onProgress: () => stopper.abort() });
  assert.equal(stopped.status, "limit");
  assert.ok(stopped.lower_bound < stopped.upper_bound && stopped.best_moves.length === stopped.upper_bound);
});

test("tables last between calls", async () => {
  const [engine, board] = [fewest.createEngine(), "0 15 14 13/12 11 10 9/8 7 6 5/4 3 2 1"];
  const [first, second] = [
    await engine.solve("tiles", board, { stats: true }),
    await engine.solve("tiles", board, { stats: true }),
  ];
  assert.ok(second.generated < first.generated);
  engine.close();
});

test("memory that the host refuses is a limit with a bound", () => {
  const script = `import { solve } from "fewest";
    const { limit, lower_bound } = await solve("tiles", "0 15 14 13/12 11 10 9/8 7 6 5/4 3 2 1", { algorithm: "bfs" });
    console.log(limit, lower_bound > 0, (await solve("tiles", "867254301")).length);`;
  assert.equal(run(script, "--wasm-max-mem-pages=1200"), "memory true 31\n");
});

test("the examples of the manual run", () => {
  const blocks = [...readFileSync(path("../../docs/web.md"), "utf8").matchAll(/```js\n(.*?)```/gs)];
  assert.ok(blocks.length > 0);
  for (const [, script] of blocks) {
    const shown = [...script.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, line]) => `${line}\n`);
    assert.equal(run(script), shown.join(""));
  }
});
