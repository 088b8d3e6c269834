// The tabs of the page: their puzzles, the options that a person may set, and examples.
import grid from "../../data/cases/grid.txt?raw";
import maze from "../../data/cases/maze.txt?raw";
import bridge from "../../data/puzzles/bridge.toml?raw";
import crates from "../../data/puzzles/crates.toml?raw";
import ferry from "../../data/puzzles/ferry.toml?raw";
import jugs from "../../data/puzzles/jugs.toml?raw";
import pancakes from "../../data/puzzles/pancakes.toml?raw";
import towers from "../../data/puzzles/towers.toml?raw";
import type { Question } from "./state/question";
import type { Phrase } from "./words";

export interface Field {
  /** That of the command's flag. */
  name: string;
  label: Phrase;
  /** The first is the default. A field without any takes text. */
  choices?: readonly string[];
  isSwitch?: boolean;
}

export interface Kind {
  title: Phrase;
  /** Names of puzzles, or extensions of definitions. */
  puzzles: readonly string[];
  help: Phrase;
  fields: readonly Field[];
  examples: readonly [Example, ...Example[]];
}

type Example = readonly [title: Phrase, question: Partial<Question>];

export const FORMATS = ["toml", "psvn", "tws", "json"] as const;

const goal: Field = { name: "goal", label: ["Goal", "目标"] };
const metric = (...choices: string[]): Field => ({ name: "metric", label: ["Metric", "计步方式"], choices });
const exit = { goal: "..../..../..../.AA./.AA." };
const mirror = { goal: "mirror" };

export const KINDS: readonly [Kind, ...Kind[]] = [
  {
    title: ["Tiles", "数字华容道"],
    puzzles: ["tiles"],
    help: [
      "Slide the tiles into order. Click one, or use the arrow keys.",
      "把数字滑回顺序。点击数字，或使用方向键。",
    ],
    fields: [goal, metric("single", "multi", "heavy")],
    examples: [
      [["Fifteen, a warm-up", "十五数码：热身"], { text: "5 1 7 3/9 2 11 4/13 6 15 8/0 10 14 12" }],
      [["Eight, the hardest", "八数码：最难局面"], { text: "8 6 7/2 5 4/3 0 1" }],
      [["Fifteen, shuffled", "十五数码：打乱"], { text: "15 2 1 12/8 5 6 11/4 9 10 7/3 14 13 0" }],
      [["14 and 15 exchanged", "14 与 15 对调"], { text: "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0" }],
      [
        ["Twenty-four, reversed", "二十四数码：倒序"],
        { text: "0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1" },
      ],
    ],
  },
  {
    title: ["Klotski", "华容道"],
    puzzles: ["blocks"],
    help: ["Drag the blocks until the red one is on its mark.", "拖动方块，把红色方块移到标记处。"],
    fields: [goal, metric("piece", "slide", "step")],
    examples: [
      [["Heng Dao Li Ma", "横刀立马"], { text: "BAAC/BAAC/DEEF/DGHF/I..J", options: exit }],
      [
        ["Century, by John Conway", "Century（John Conway）"],
        { text: "BAAC/DAAE/DF.E/GF.H/IIJJ", options: exit },
      ],
      [
        ["Dad's Puzzler, by L. W. Hardy", "Dad's Puzzler（L. W. Hardy）"],
        { text: "AABB/AACC/DE../FGHH/FGII", options: { goal: "..../..../..../AA../AA.." } },
      ],
    ],
  },
  {
    title: ["Rush Hour", "塞车时间"],
    puzzles: ["rush-hour"],
    help: ["Drag the cars along their lanes to let the red one out.", "沿车道拖动汽车，让红车驶出。"],
    fields: [goal, metric("slide", "step")],
    examples: [
      [["Light traffic", "轻度拥堵"], { text: "...CBB/D..C../DAAC../DFFF.E/HHG..E/..GIIE" }],
      [
        ["The hardest of Michael Fogleman", "最难的一局（Michael Fogleman）"],
        { text: "IBB#../I..LDD/JAAL../J.KEEM/FFK..M/GGHHHM" },
      ],
    ],
  },
  {
    title: ["Cube", "魔方"],
    puzzles: ["cube", "2x2x2", "pyraminx", "skewb"],
    help: ["Turn the faces with the buttons below, or paste a scramble.", "用下方按钮转动，或粘贴打乱公式。"],
    fields: [goal, metric("half", "quarter")],
    examples: [
      [["T permutation", "T 置换"], { text: "R U R' U' R' F R2 U' R' U' R U R' F'" }],
      [
        ["The best cross", "最优十字"],
        { text: "D2 F' R2 U L B' D R' F2 U' B L2 D' F R", options: { goal: "cross" } },
      ],
      [["2x2x2", "二阶魔方"], { puzzle: "2x2x2", text: "R U' F2 R' U R2 F' U2 R" }],
      [["Pyraminx", "金字塔魔方"], { puzzle: "pyraminx", text: "U L' R B' L U' R' B u l'" }],
      [["Skewb", "斜转魔方"], { puzzle: "skewb", text: "R U' L B' R' L U B" }],
    ],
  },
  {
    title: ["Cups", "青蛙跳杯子"],
    puzzles: ["cups"],
    help: ["Click a frog to make it jump into an empty cup.", "点击青蛙，让它跳进空杯子。"],
    fields: [
      goal,
      { name: "reach", label: ["Reach", "跳跃距离"], choices: ["3", "1", "2", "4", "5"] },
      { name: "ring", label: ["In a ring", "首尾相连"], isSwitch: true },
    ],
    examples: [
      [["Three each", "黑白各三只"], { text: "WWW*BBB", options: mirror }],
      [["Three colours", "三种颜色"], { text: "RRGG*YY", options: mirror }],
      [
        ["Grasshoppers", "跳蚱蜢"],
        { text: "*12345678", options: { goal: "*87654321", reach: "2", ring: "on" } },
      ],
    ],
  },
  {
    title: ["Maze", "箭头迷宫"],
    puzzles: ["maze"],
    help: [
      "Follow the arrows to the goal. Click a pale dot, or use the arrow keys.",
      "沿箭头走到终点。点击浅色圆点，或使用方向键。",
    ],
    fields: [],
    examples: [[["Long way round", "绕远路"], { text: maze }]],
  },
  {
    title: ["Regions", "连通区域"],
    puzzles: ["regions"],
    help: [
      "Cells that touch make a region. Edit the grid to join or part them.",
      "相邻的格子构成一个区域。编辑网格，把它们连起来或分开。",
    ],
    fields: [
      { name: "mark", label: ["Mark", "标记字符"] },
      { name: "neighbours", label: ["Neighbours", "相邻方向数"], choices: ["8", "4"] },
    ],
    examples: [
      [["Oil deposits", "油田"], { text: grid }],
      [
        ["Corners", "对角相邻"],
        { text: "#...#\n.#.#.\n..#..\n.#.#.\n#...#", options: { mark: "#", neighbours: "4" } },
      ],
    ],
  },
  {
    title: ["Rules", "自定义规则"],
    puzzles: FORMATS,
    help: [
      "A puzzle of your own. Change its rules or constants, and play or solve it.",
      "你自己的谜题。修改规则或常量，然后试玩或求解。",
    ],
    fields: [goal],
    examples: [
      [["Towers of Hanoi", "汉诺塔"], { definition: towers }],
      [["Water jugs", "倒水问题"], { definition: jugs }],
      [["Bridge at night", "过桥问题"], { definition: bridge }],
      [["River crossing", "过河问题"], { definition: ferry }],
      [["Sokoban", "推箱子"], { definition: crates }],
      [
        ["Pancakes, by cycles", "煎饼排序（轮换定义）"],
        { definition: pancakes, text: "3 7 11 1 9 5 2 10 6 4 8" },
      ],
    ],
  },
];

export function kindOf(puzzle: string): Kind {
  return KINDS.find((kind) => kind.puzzles.includes(puzzle)) ?? KINDS[0];
}

export function example(kind: Kind, index = 0): Question {
  const blank = {
    puzzle: kind.puzzles[0] ?? "",
    text: "",
    definition: "",
    options: {},
    constants: {},
    played: [],
  };
  return { ...blank, ...kind.examples[index]?.[1] };
}
