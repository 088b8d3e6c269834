import type { Point, Still, View } from "fewest";
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { play } from "../state/position";
import { say } from "../words";
import { ARROWS, along, cheapest, distance, frame, minus, pointIn } from "./pointing";

/** A pointer that has gone less far than this has clicked. */
const CLICK = 8;

type Piece = Still["pieces"][number] & { index: number; key: number };

interface Props {
  still: Still;
  moves: View["moves"];
  hinted?: string;
  isStale: boolean;
}

/** A position to play in. Its markup comes from the engine, which escapes users' text. */
export function Board({ still, moves, hinted, isStale }: Props): JSX.Element {
  const pieces = useLastingKeys(still);
  const [chosenKey, choose] = useState<number | undefined>(undefined);
  const [drag, setDrag] = useState<{ piece: Piece; from: Point; by: Point } | undefined>(undefined);
  const slides = moves.flatMap(({ name, slide }) => {
    const piece = pieces.find(({ index }) => index === slide?.[0]);
    return slide && piece ? [{ name, piece, to: slide[1], by: minus(slide[1], piece.at) }] : [];
  });
  const chosen = slides.filter(({ piece }) => piece.key === chosenKey || pieces.length === 1);
  const go = (name?: string): void => {
    choose(undefined);
    if (name !== undefined) play(name);
  };

  const release = (): void => {
    setDrag(undefined);
    if (!drag) return;
    const [own, gone] = [slides.filter(({ piece }) => piece.key === drag.piece.key), Math.hypot(...drag.by)];
    const miss = ({ by }: { by: Point }): number =>
      by[0] * drag.by[0] + by[1] * drag.by[1] > 0 ? distance(by, drag.by) : Infinity;
    if (gone >= CLICK) go(cheapest(own, miss)?.name);
    else if (own.length === 1) go(own[0]?.name);
    else choose(drag.piece.key);
  };

  return (
    <div class={isStale ? "board stale" : "board"}>
      <svg
        {...frame(still)}
        role="application"
        aria-label={say("The board. Arrow keys slide a piece.", "棋盘。方向键可移动棋子。")}
        tabindex={slides.length > 0 ? 0 : -1}
        onKeyDown={(event) => {
          const arrow = ARROWS[event.key];
          if (!arrow) return;
          event.preventDefault();
          go(cheapest(chosen.length > 0 ? chosen : slides, ({ by }) => along(arrow, by))?.name);
        }}
        onPointerMove={(event) =>
          drag && setDrag({ ...drag, by: minus(pointIn(event.currentTarget, event), drag.from) })
        }
        onPointerUp={release}
        onPointerCancel={() => setDrag(undefined)}
      >
        <g dangerouslySetInnerHTML={{ __html: still.ground }} />
        {pieces.map((piece) => {
          const by: Point = drag?.piece.key === piece.key ? drag.by : [0, 0];
          const canMove = slides.some((slide) => slide.piece === piece);
          return (
            <g
              key={piece.key}
              class={`piece${canMove ? " movable" : ""}${drag ? " held" : ""}`}
              style={{ transform: `translate(${piece.at[0] + by[0]}px, ${piece.at[1] + by[1]}px)` }}
              onPointerDown={(event) => {
                const svg = event.currentTarget.ownerSVGElement;
                if (!svg || !canMove) return;
                svg.setPointerCapture(event.pointerId);
                setDrag({ piece, from: pointIn(svg, event), by: [0, 0] });
              }}
              dangerouslySetInnerHTML={{ __html: piece.markup }}
            />
          );
        })}
        {[...new Set([...chosen, ...slides.filter(({ name }) => name === hinted)])].map(
          ({ name, piece, to }) => (
            <g
              key={name}
              class="target"
              transform={`translate(${to.join(" ")})`}
              onClick={() => go(name)}
              dangerouslySetInnerHTML={{ __html: piece.markup }}
            />
          ),
        )}
      </svg>
    </div>
  );
}

/** The pieces, each with the key that it had before it moved, so that it glides there. */
function useLastingKeys(still: Still): Piece[] {
  const [last, made] = [useRef<Piece[]>([]), useRef(0)];
  return useMemo(() => {
    const name = ({ at, markup }: Still["pieces"][number]): string => `${at.join()} ${markup}`;
    const [before, now] = [
      new Map(last.current.map((piece) => [name(piece), piece])),
      new Set(still.pieces.map(name)),
    ];
    const gone = last.current.filter((piece) => !now.has(name(piece)));
    const keyed = still.pieces.map((piece, index) => {
      const moved = gone.findIndex(({ markup }) => markup === piece.markup);
      const known = before.get(name(piece)) ?? (moved < 0 ? undefined : gone.splice(moved, 1)[0]);
      return { ...piece, index, key: known?.key ?? made.current++ };
    });
    return (last.current = keyed.sort((one, other) => one.key - other.key));
  }, [still]);
}
