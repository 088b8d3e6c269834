import { effect, signal } from "@preact/signals";

/** Some text in English and in Chinese. */
export type Phrase = readonly [english: string, chinese: string];

export const isChinese = signal((remembered() ?? navigator.language).startsWith("zh"));

export function say(...[english, chinese]: Phrase): string {
  return isChinese.value ? chinese : english;
}

export function switchLanguage(): void {
  isChinese.value = !isChinese.value;
  try {
    localStorage.setItem("fewest-language", isChinese.value ? "zh" : "en");
  } catch {
    // A browser may refuse storage, and the choice then lasts until a reload.
  }
}

function remembered(): string | null {
  try {
    return localStorage.getItem("fewest-language");
  } catch {
    return null;
  }
}

/** A length, which is a cost if it is not the number of the moves. */
export function measured(length: number, moves: number): string {
  if (length !== moves) return say(`a cost of ${length}`, `代价 ${length}`);
  return say(`${length} ${length === 1 ? "move" : "moves"}`, `${length} 步`);
}

effect(() => {
  document.documentElement.lang = say("en", "zh-CN");
});
