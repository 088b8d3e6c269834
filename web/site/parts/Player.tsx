import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { view } from "../state/position";
import { change, question } from "../state/question";
import { say } from "../words";

const STEP_MS = 420;
/** Of a longer solution, only the moves near the present one are listed. */
const MOST_LISTED = 300;

/** Plays a solution, which begins after the moves `before`. */
export function Player({
  before,
  moves,
}: {
  before: readonly string[];
  moves: readonly string[];
}): JSX.Element {
  const [wantsPlaying, setPlaying] = useState(true);
  const [done, isDrawn] = [question.value.played.length - before.length, Boolean(view.value)];
  const isPlaying = wantsPlaying && done < moves.length;
  const goTo = (count: number, plays = false): void => {
    setPlaying(plays && count < moves.length);
    change({ played: [...before, ...moves.slice(0, Math.max(count, 0))] }, "detail");
  };
  useEffect(() => {
    const timer = isPlaying && isDrawn ? setTimeout(() => goTo(done + 1, true), STEP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, isDrawn, done]);
  const first = Math.max(0, Math.min(done - MOST_LISTED / 2, moves.length - MOST_LISTED));
  return (
    <>
      <div class="row">
        <button onClick={() => goTo(done - 1)}>{say("Back", "上一步")}</button>
        <button onClick={() => goTo(done < moves.length ? done : 0, !isPlaying)}>
          {isPlaying ? say("Pause", "暂停") : say("Play", "播放")}
        </button>
        <button onClick={() => goTo(done + 1)}>{say("Next", "下一步")}</button>
        <input
          type="range"
          aria-label={say("Step of the solution", "解的步数")}
          max={moves.length}
          value={done}
          onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
        />
        <span id="step" class="faint">
          {done}/{moves.length}
        </span>
      </div>
      <p class="solution">
        {moves.slice(first, first + MOST_LISTED).map((name, place) => (
          <>
            <span class={first + place < done ? "done" : ""} onClick={() => goTo(first + place + 1)}>
              {name}
            </span>{" "}
          </>
        ))}
      </p>
    </>
  );
}
