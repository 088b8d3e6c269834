import type { JSX } from "preact";
import { KINDS, example } from "../kinds";
import { change, kind, toAddress } from "../state/question";
import { say, switchLanguage } from "../words";
import { Case } from "./Case";
import { Search } from "./Search";
import { Share } from "./Share";
import { Stage } from "./Stage";

export function Page(): JSX.Element {
  const isGrid = kind.value.puzzles.includes("regions");
  return (
    <>
      <header>
        <h1>fewest</h1>
        <p>
          {say("The fewest moves, found and proved in your browser.", "在浏览器里求出最少步数，并给出证明。")}
        </p>
        <button lang={say("zh-CN", "en")} onClick={switchLanguage}>
          {say("中文", "English")}
        </button>
      </header>
      <nav aria-label={say("Puzzles", "谜题")}>
        {KINDS.map((each) => (
          <a
            href={toAddress(example(each))}
            aria-current={each === kind.value ? "page" : undefined}
            onClick={(event) => {
              if (event.ctrlKey || event.metaKey) return;
              event.preventDefault();
              change(example(each), "page");
            }}
          >
            {say(...each.title)}
          </a>
        ))}
      </nav>
      <main>
        <div>
          <Stage key={kind.value} />
        </div>
        <div>
          {!isGrid && <Search />}
          <Case />
          <Share />
        </div>
      </main>
    </>
  );
}
