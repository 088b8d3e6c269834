import type { Still } from "fewest";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { spelled, withGoal } from "../state/position";
import { change, question } from "../state/question";
import { say } from "../words";
import { ARROWS, along, cheapest, frame, minus } from "./pointing";

/** A position to change by hand. */
export function Cells({ still }: { still: Still }): JSX.Element {
  // On the way to a position the cells may spell none, so the engine cannot draw them.
  const drafts = useRef(new WeakMap<Still, Map<string, number[]>>()).current;
  const own = drafts.get(still) ?? new Map<string, number[]>();
  const current = (): number[] => own.get(question.value.text) ?? still.cells.map((cell) => cell.paint);
  const paints = current();
  const [brushText, setBrush] = useState<string | undefined>(undefined);
  const brush = Math.max(
    0,
    still.paints.findIndex(({ text }) => text === brushText),
  );
  const [[cursor, held], setPlaces] = useState<[number, number?]>([0]);

  const set = (changes: [cell: number, paint: number][], size: "step" | "detail" = "step"): void => {
    const next = [...current()];
    if (changes.every(([cell, paint]) => next[cell] === paint)) return;
    changes.forEach(([cell, paint]) => (next[cell] = paint));
    const text = spelled(still, next);
    drafts.set(still, own.set(text, next));
    change({ text, options: withGoal(), played: [] }, size);
  };

  const press = (cell: number): void => {
    const { start, end } = still.cells[cell]?.choices ?? { start: 0, end: 0 };
    const [paint = 0, other = 0] = [paints[cell], paints[held ?? cell]];
    if (still.editing === "paint") set([[cell, brush]]);
    else if (still.editing === "cycle") set([[cell, paint + 1 < end ? paint + 1 : start]]);
    else if (held === undefined) return setPlaces([cell, cell]);
    else
      set([
        [cell, other],
        [held, paint],
      ]);
    setPlaces([cell]);
  };

  const cellAt = ({ clientX, clientY }: PointerEvent): number | undefined => {
    const place = document
      .elementFromPoint(clientX, clientY)
      ?.closest("[data-cell]")
      ?.getAttribute("data-cell");
    return place ? Number(place) : undefined;
  };

  return (
    <>
      <div class="board">
        <svg
          {...frame(still)}
          class="cells"
          role="application"
          aria-label={say(
            "The cells. Arrow keys choose one, and Enter changes it.",
            "格子。方向键选择，回车键修改。",
          )}
          tabindex={0}
          onKeyDown={(event) => {
            const [arrow, here] = [ARROWS[event.key], still.cells[cursor]?.at ?? still.size];
            const next = arrow && cheapest(still.cells, ({ at }) => along(arrow, minus(at, here)));
            if (next) setPlaces([still.cells.indexOf(next), held]);
            else if (event.key === "Enter" || event.key === " ") press(cursor);
            else if (!arrow) return;
            event.preventDefault();
          }}
          onPointerDown={(event) => {
            const cell = cellAt(event);
            if (cell !== undefined) press(cell);
          }}
          onPointerMove={(event) => {
            const cell = event.buttons && still.editing === "paint" ? cellAt(event) : undefined;
            if (cell !== undefined) set([[cell, brush]], "detail");
          }}
          onPointerUp={(event) => {
            const cell = cellAt(event);
            if (cell !== undefined && held !== undefined && cell !== held) press(cell);
          }}
        >
          <g opacity=".3" dangerouslySetInnerHTML={{ __html: still.ground }} />
          {still.cells.map(({ outline, at: [x, y] }, cell) => {
            const paint = still.paints[paints[cell] ?? 0];
            return (
              <g data-cell={cell}>
                <path d={outline} fill={paint?.fill} />
                <text x={x} y={y} dy=".35em">
                  {paint?.label}
                </text>
              </g>
            );
          })}
          <path class="cursor" d={still.cells[cursor]?.outline} />
          <path class="chosen" d={still.cells[held ?? -1]?.outline} />
        </svg>
      </div>
      {still.editing === "paint" && (
        <div class="row paints" role="group" aria-label={say("Paints", "颜色")}>
          {still.paints.map(({ text, fill }, paint) => (
            <button
              aria-pressed={paint === brush}
              style={{ background: fill }}
              onClick={() => setBrush(text)}
            >
              {text}
            </button>
          ))}
        </div>
      )}
    </>
  );
}
