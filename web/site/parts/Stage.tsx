import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { mistake, play, shown, view } from "../state/position";
import { canUndo, change, kind, question, undo } from "../state/question";
import { found, shuffle, solve } from "../state/search";
import { measured, say } from "../words";
import { Board } from "./Board";
import { Cells } from "./Cells";

/** More moves than this are offered in a list. */
const MOST_BUTTONS = 60;

/** The position, and all that a person can do to it. */
export function Stage(): JSX.Element {
  const [wantsEditing, setEditing] = useState(false);
  const { still, view: last, regions } = shown.value ?? {};
  const { played } = question.value;
  const isEditing = wantsEditing && Boolean(still?.cells.length);
  const hinted = found.value?.isHint ? found.value.moves?.[0] : undefined;
  return (
    <section aria-label={say("Position", "局面")}>
      <p class="faint">{isEditing && still ? editingHelp(still.editing) : say(...kind.value.help)}</p>
      {still && isEditing && <Cells still={still} />}
      {still && !isEditing && (
        <Board still={still} moves={last?.moves ?? []} hinted={hinted} isStale={Boolean(mistake.value)} />
      )}
      {!still && <div class="board empty">{mistake.value ? "" : say("Starting…", "正在启动…")}</div>}
      <p id="standing" role="status" class={mistake.value ? "bad" : last?.isSolved ? "good" : ""}>
        {mistake.value?.message ??
          (regions
            ? say(`Regions: ${regions.regions}`, `区域数：${regions.regions}`)
            : last && standing(last.length, last.isSolved))}
      </p>
      <div class="row">
        <button
          aria-pressed={isEditing}
          disabled={!still?.cells.length}
          onClick={() => setEditing(!isEditing)}
        >
          {say("Edit", "编辑")}
        </button>
        <button disabled={!still} onClick={shuffle}>
          {say("Random", "随机")}
        </button>
        <button disabled={!canUndo.value} onClick={undo}>
          {say("Undo", "撤销")}
        </button>
        {!regions && (
          <>
            <button disabled={played.length === 0} onClick={() => change({ played: [] }, "step")}>
              {say("Restart", "重来")}
            </button>
            <button disabled={!last || last.isSolved || Boolean(mistake.value)} onClick={() => solve(true)}>
              {say("Hint", "提示")}
            </button>
          </>
        )}
      </div>
      {last && !isEditing && <Moves names={last.moves.map((move) => move.name)} hinted={hinted} />}
    </section>
  );
}

function standing(length: number, isSolved: boolean): string {
  const made = measured(length, shown.value?.question.played.length ?? 0);
  return isSolved
    ? say(`Solved, in ${made}.`, `已解开，用了 ${made}。`)
    : say(`So far: ${made}.`, `已走 ${made}。`);
}

function editingHelp(editing: "swap" | "paint" | "cycle"): string {
  return {
    swap: say(
      "Drag a cell onto another, or choose both, to exchange them.",
      "把一格拖到另一格上，或依次选中两格，即可交换。",
    ),
    paint: say("Choose a paint, and click or drag over the cells.", "选择颜色，再点击或拖过格子。"),
    cycle: say("Click a cell for its next value.", "点击格子，切换到下一个值。"),
  }[editing];
}

function Moves({ names, hinted }: { names: string[]; hinted?: string }): JSX.Element {
  const label = say("Legal moves", "可走的步");
  if (names.length > MOST_BUTTONS) {
    return (
      <select
        aria-label={label}
        value=""
        disabled={!view.value}
        onChange={(event) => play(event.currentTarget.value)}
      >
        <option value="">{label}</option>
        {names.map((name) => (
          <option>{name}</option>
        ))}
      </select>
    );
  }
  return (
    <div class="row moves" role="group" aria-label={label}>
      {names.map((name) => (
        <button class={name === hinted ? "primary" : ""} onClick={() => play(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}
