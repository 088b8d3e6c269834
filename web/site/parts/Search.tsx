import type { Census, Progress } from "fewest";
import type { JSX } from "preact";
import { mistake, shown } from "../state/position";
import { type Found, census, explore, found, running, seconds, solve, trouble } from "../state/search";
import { measured, say } from "../words";
import { Player } from "./Player";

/** Starts and stops searches, and shows what they find. */
export function Search(): JSX.Element {
  const [busy, result, isReady] = [running.value, found.value, shown.value && !mistake.value];
  return (
    <section aria-label={say("Search", "搜索")}>
      <div class="row">
        <button class="primary large" disabled={!isReady} onClick={() => (busy ? busy.stop() : solve(false))}>
          {busy ? say("Stop", "停止") : say("Solve", "求解")}
        </button>
        <button disabled={!isReady || Boolean(busy)} onClick={explore}>
          {say("Explore", "遍历")}
        </button>
        <label class="inline">
          {say("Up to", "限时")}
          <select
            value={seconds.value}
            onChange={(event) => (seconds.value = Number(event.currentTarget.value))}
          >
            <option value={5}>{say("5 s", "5 秒")}</option>
            <option value={60}>{say("1 min", "1 分钟")}</option>
            <option value={600}>{say("10 min", "10 分钟")}</option>
          </select>
        </label>
      </div>
      {busy && (
        <>
          {busy.lower !== undefined && <Bounds lower={busy.lower} upper={busy.upper} />}
          <p class="faint">{activity(busy.news)}</p>
        </>
      )}
      <div id="verdict" role="status">
        {trouble.value && <p class="bad">{trouble.value.message}</p>}
        {result && <Verdict {...result} />}
      </div>
      {result?.moves && result.moves.length > 0 && !result.isHint && (
        <Player before={result.before} moves={result.moves} />
      )}
      {census.value && <Layers {...census.value} />}
    </section>
  );
}

function activity(news?: Progress): string {
  const count = (number: number): string => number.toLocaleString("en");
  switch (news?.stage) {
    case "layer":
      return say(
        `Depth ${news.depth}: ${count(news.states)} positions…`,
        `深度 ${news.depth}：${count(news.states)} 个局面…`,
      );
    case "iteration":
      return say(`Trying length ${news.lower}…`, `正在尝试长度 ${news.lower}…`);
    case "building": {
      const percent = Math.floor((100 * news.done) / Math.max(news.total, 1));
      return say(`Building a table: ${percent}%…`, `正在建表：${percent}%…`);
    }
    default:
      return say("Searching…", "正在搜索…");
  }
}

function Bounds({ lower, upper }: { lower: number; upper?: number }): JSX.Element {
  return (
    <div class="bounds">
      <span>{say(`at least ${lower}`, `至少 ${lower}`)}</span>
      <progress
        aria-label={say("The bounds", "上下界")}
        max={upper}
        value={upper === undefined ? undefined : lower}
      />
      <span>
        {upper === undefined
          ? say("no solution yet", "尚未找到解")
          : say(`at most ${upper}`, `至多 ${upper}`)}
      </span>
    </div>
  );
}

function Verdict({ answer, before, moves, lower, upper, isHint }: Found): JSX.Element {
  if (answer.status === "unsolvable") {
    return (
      <p>
        <strong class="bad">{say("Proved unsolvable.", "已证明无解。")}</strong>{" "}
        <span lang="en">{answer.reason}</span>
      </p>
    );
  }
  const length = moves && upper !== undefined && measured(upper, moves.length);
  const from =
    before.length > 0 ? say(` after move ${before.length}`, `（从第 ${before.length} 步之后算起）`) : "";
  const hint = isHint && moves?.[0] && <strong>{say(`Try ${moves[0]}. `, `试试 ${moves[0]}。`)}</strong>;
  if (answer.status === "solved") {
    return (
      <p>
        {hint}
        <strong class="good">
          {say(`Proved shortest: ${length}${from}.`, `已证明最短：${length}${from}。`)}
        </strong>
      </p>
    );
  }
  const cause =
    answer.limit === "memory"
      ? say("Memory ran out.", "内存不足。")
      : say("The search was stopped.", "搜索已停止。");
  return (
    <>
      <p>
        {hint}
        <strong class="open">
          {length
            ? say(`Not proved shortest: ${length}${from}.`, `未证明最短：${length}${from}。`)
            : say("No solution yet.", "尚未找到解。")}
        </strong>{" "}
        {cause}
      </p>
      {upper === undefined ? (
        <p>{say(`None is shorter than ${lower}.`, `不存在短于 ${lower} 的解。`)}</p>
      ) : (
        <Bounds lower={lower} upper={upper} />
      )}
    </>
  );
}

function Layers({ svg, states, radius, complete }: Census): JSX.Element {
  const count = states.toLocaleString("en");
  const summary = complete
    ? say(
        `${count} positions in all; the farthest are at distance ${radius}.`,
        `共 ${count} 个局面，最远距离为 ${radius}。`,
      )
    : say(
        `${count} positions up to distance ${radius}; the count is not complete.`,
        `距离 ${radius} 以内有 ${count} 个局面，尚未数完。`,
      );
  return (
    <figure>
      <div class="chart" dangerouslySetInnerHTML={{ __html: svg }} />
      <figcaption>{summary}</figcaption>
    </figure>
  );
}
