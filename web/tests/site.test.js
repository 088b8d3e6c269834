// The playground, as a person uses it. With SCREENSHOTS=FOLDER, each screen is saved there.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start } from "./browser.js";

const { browser, address, close } = await start();
after(close);

/** Runs `use` on a fresh page, which may have no error and ask no other host. */
function onPage(name, fields, use, options = {}) {
  test(name, async () => {
    const [page, faults] = [await browser.newPage({ locale: "en", ...options }), []];
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => faults.push(error));
    page.on(
      "request",
      (request) =>
        request.url().startsWith(address) || request.url().startsWith("blob:") || faults.push(request.url()),
    );
    await page.goto(`${address}#${new URLSearchParams(fields)}`);
    const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    await sees("#standing", /./);
    await use({ page, sees, press });
    assert.deepEqual(faults, []);
    await page.close();
  });
}

async function drag(page, piece, [right, down]) {
  const { x, y, width, height } = await piece.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * (0.5 + right), y + height * (0.5 + down), { steps: 4 });
  await page.mouse.up();
}

const tiles = { puzzle: "tiles", start: "1 2 3/0 4 6/7 5 8" };

onPage(
  "a person plays by pointer and keyboard, undoes, and takes a hint",
  tiles,
  async ({ page, sees, press }) => {
    await page.locator(".piece", { hasText: "4" }).click();
    await sees("#standing", "1 move");
    await press("Undo");
    await sees("#standing", "0 moves");
    await press("Hint");
    await sees("#verdict", "Try R");
    for (const [key, standing] of [
      ["ArrowLeft", "1 move"],
      ["ArrowUp", "2 moves"],
      ["ArrowLeft", "Solved, in 3"],
    ]) {
      await page.getByRole("application").press(key);
      await sees("#standing", standing);
    }
  },
);

onPage("a solution is proved, played and stepped through", tiles, async ({ sees, press }) => {
  await press("Solve");
  await sees("#verdict", "Proved shortest: 3 moves");
  await sees("#standing", "Solved");
  await press("Back");
  await sees("#step", "2/3");
  await press("Next");
  await sees("#standing", "Solved");
});

onPage(
  "a stopped search keeps its best solution, and a link starts none",
  {},
  async ({ page, sees, press }) => {
    await page.getByLabel("Example").selectOption({ label: "Twenty-four, reversed" });
    await sees(".piece", "24");
    await page.reload();
    await sees(".piece", "24");
    assert.equal(await page.getByRole("button", { name: "Stop" }).count(), 0);
    await press("Solve");
    await sees(".bounds", "at most");
    await press("Stop");
    await sees("#verdict", "Not proved shortest");
    await press("Pause");
  },
);

onPage(
  "the address holds the case",
  { puzzle: "rush-hour", start: "AA.B/...B/.CC./...." },
  async ({ page, sees }) => {
    await drag(page, page.locator(".piece", { hasText: "B" }), [0, 0.6]);
    await sees("#standing", "1 move");
    await page.getByRole("link", { name: "Cups" }).click();
    await sees("#command", "cups 'WWW*BBB' --goal=mirror");
    await page.goBack();
    await sees("#standing", "1 move");
    await page.reload();
    await sees("#standing", "1 move");
    await sees("#python", '"rush-hour", "AA.B/...B/.CC./...."');
  },
);

onPage("cells are exchanged, painted and opened from a file", tiles, async ({ page, sees, press }) => {
  await press("Edit");
  await drag(page, page.locator("[data-cell='0']"), [1.1, 0]);
  await sees("#command", "2 1 3/");
  await press("Solve");
  await sees("#verdict", "Proved unsolvable");
  const buffer = Buffer.from("\uFEFF8 6 7\r\n2 5 4\r\n3 0 1\r\n", "utf16le");
  await page.locator("[type=file]").setInputFiles({ name: "board.txt", mimeType: "text/plain", buffer });
  await sees("[data-cell='0']", "8");
  await page.getByRole("link", { name: "Cube" }).click();
  await press("Edit");
  await press("D");
  await page.locator("[data-cell='0']").click();
  await sees("#standing.bad", /./);
  await press("U");
  await page.getByRole("application").press("Enter");
  await sees("#standing", "So far");
});

onPage("rules show their mistakes, take constants and are explored", {}, async ({ page, sees, press }) => {
  await page.getByRole("link", { name: "Rules" }).click();
  await page.getByLabel("discs").fill("3");
  await sees("#command", "--set discs=3");
  await page.locator("textarea[placeholder='0 0 0']").waitFor();
  await press("Explore");
  await sees("figcaption", "27 positions");
  await page.getByLabel("discs").fill("");
  await page
    .getByLabel("Definition", { exact: true })
    .fill(
      'goal = "x == yy"\n[state]\nx = { values = [0, 1], start = 0 }\n[[moves]]\nname = "a"\ndo = "x = 1"',
    );
  await sees(".cm-lintRange-error", /^yy$/);
});

const markup = "<img/src=x/onerror=alert(1)>";
const definition = `goal = "${markup} b"\nmoves = [{ name = "<b>swap", cycles = [[1, 2]] }]`;
onPage(
  "text from a link stays text",
  { puzzle: "toml", definition, start: `b ${markup}` },
  async ({ page, sees, press }) => {
    await sees(".piece", markup);
    await press("<b>swap");
    await sees("#standing", "Solved");
    assert.equal(await page.locator("main :is(img[src], image, b)").count(), 0);
  },
);

for (const [size, options, [solve, edit, random]] of [
  ["desktop", { viewport: { width: 1200, height: 800 } }, ["Solve", "Edit", "Random"]],
  [
    "phone",
    { viewport: { width: 375, height: 700 }, colorScheme: "dark", locale: "zh-CN" },
    ["求解", "编辑", "随机"],
  ],
]) {
  const use = async ({ page, sees, press }) => {
    const look = async (name) => {
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${size}-${name}.png`, fullPage: true });
    };
    const isRead = async () => {
      await page.locator("#standing:not(.bad)", { hasText: /./ }).waitFor();
      assert.equal(await page.locator(".bad").count(), 0);
    };
    for (const [place, tab] of (await page.locator("nav a").all()).entries()) {
      await tab.click();
      await isRead();
      if (await page.getByRole("button", { name: solve, exact: true }).count()) {
        await press(solve);
        await sees("#verdict .good", /./);
      }
      await look(`${place}-solved`);
      await press(edit);
      await look(`${place}-edited`);
      const before = await page.locator("#command").textContent();
      await press(random);
      await page.waitForFunction(
        (before) => document.querySelector("#command").textContent !== before,
        before,
      );
      await isRead();
      const examples = page.locator(".fields select").first();
      for (const value of await examples
        .locator("option")
        .evaluateAll((all) => all.map(({ value }) => value).filter((value) => value >= 0))) {
        await examples.selectOption(value);
        await page.waitForTimeout(100);
        await isRead();
      }
    }
  };
  onPage(`every screen works on a ${size}`, {}, use, options);
}
