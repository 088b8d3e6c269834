import type { JSX } from "preact";
import { type Field, FORMATS, example, kindOf } from "../kinds";
import { constants, reader, shown } from "../state/position";
import { change, kind, puzzleOf, question, toAddress } from "../state/question";
import { trouble } from "../state/search";
import { say } from "../words";
import { Editor } from "./Editor";

const LARGEST_FILE = 1 << 20;

/** The case as text and options. */
export function Case(): JSX.Element {
  const [asked, { examples, fields, puzzles }] = [question.value, kind.value];
  // A constant that the definition has lost keeps its field, so that it can be cleared.
  const values = new Map(constants.value);
  for (const name of Object.keys(asked.constants)) values.set(name, values.get(name) ?? "");
  const hasRules = typeof puzzleOf(asked) !== "string";
  const place = examples.findIndex(
    (_, index) => toAddress(example(kind.value, index)) === toAddress({ ...asked, played: [] }),
  );
  return (
    <section aria-label={say("Case", "题目")}>
      <div class="fields">
        <label>
          {say("Example", "示例")}
          <select
            value={place}
            onChange={(event) => change(example(kind.value, Number(event.currentTarget.value)), "page")}
          >
            {place < 0 && <option value={-1}>{say("Your own", "自定义")}</option>}
            {examples.map(([title], index) => (
              <option value={index}>{say(...title)}</option>
            ))}
          </select>
        </label>
        {puzzles.length > 1 && (
          <label>
            {hasRules ? say("Format", "格式") : say("Puzzle", "种类")}
            <select
              value={asked.puzzle}
              onChange={(event) => change({ puzzle: event.currentTarget.value, played: [] }, "page")}
            >
              {puzzles.map((puzzle) => (
                <option>{puzzle}</option>
              ))}
            </select>
          </label>
        )}
        {fields.map((field) => (
          <Option key={field.name} {...field} />
        ))}
        {hasRules &&
          [...values].map(([name, value]) => (
            <label key={name}>
              <code>{name}</code>
              <input
                value={Object.hasOwn(asked.constants, name) ? asked.constants[name] : ""}
                placeholder={value.replace(/\s+/g, " ")}
                onInput={(event) =>
                  change(
                    { constants: withValue(asked.constants, name, event.currentTarget.value), played: [] },
                    "detail",
                  )
                }
              />
            </label>
          ))}
      </div>
      {hasRules && <Editor />}
      <label>
        {say("Start", "起始局面")}
        <textarea
          rows={Math.min(8, Math.max(2, asked.text.split("\n").length))}
          spellcheck={false}
          autocapitalize="off"
          placeholder={hasRules ? shown.value?.view?.start : ""}
          value={asked.text}
          onInput={(event) => change({ text: event.currentTarget.value, played: [] }, "detail")}
        />
      </label>
      <label>
        {say("Open a position or a definition", "打开局面或定义文件")}
        <input
          type="file"
          onChange={(event) =>
            void open(event.currentTarget).catch((error: Error) => (trouble.value = error))
          }
        />
      </label>
    </section>
  );
}

function withValue(
  values: Readonly<Record<string, string>>,
  name: string,
  value: string,
): Record<string, string> {
  return Object.fromEntries(Object.entries({ ...values, [name]: value }).filter(([, value]) => value));
}

function Option({ name, label, choices, isSwitch }: Field): JSX.Element {
  const { options } = question.value;
  const set = (value: string): void =>
    change({ options: withValue(options, name, value), played: [] }, "detail");
  const value = options[name] ?? "";
  return (
    <label>
      {say(...label)}
      {isSwitch ? (
        <input type="checkbox" checked={Boolean(value)} onChange={() => set(value ? "" : "on")} />
      ) : choices ? (
        <select value={value} onChange={(event) => set(event.currentTarget.value)}>
          {choices.map((choice, place) => (
            <option value={place === 0 ? "" : choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          value={value}
          placeholder={name === "goal" ? shown.value?.view?.goal : "@"}
          spellcheck={false}
          autocapitalize="off"
          onInput={(event) => set(event.currentTarget.value)}
        />
      )}
    </label>
  );
}

async function open(input: HTMLInputElement): Promise<void> {
  const file = input.files?.[0];
  if (!file) return;
  if (file.size > LARGEST_FILE)
    throw new Error(say("The page opens files of up to 1 MiB.", "本页只能打开 1 MiB 以内的文件。"));
  const text = await reader.decode(new Uint8Array(await file.arrayBuffer()));
  input.value = "";
  const format = FORMATS.find((format) => file.name.toLowerCase().endsWith(`.${format}`));
  // JSON is a definition only if it has a KPuzzle's orbits.
  const isDefinition = format && (format !== "json" || text.includes('"orbits"'));
  change(
    isDefinition ? { ...example(kindOf(format)), puzzle: format, definition: text } : { text, played: [] },
    "page",
  );
}
