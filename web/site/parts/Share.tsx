import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { shown } from "../state/position";
import { question, writeAddress } from "../state/question";
import { command, fileName, python } from "../state/snippets";
import { say } from "../words";

/** The same case elsewhere. */
export function Share(): JSX.Element {
  const [asked, [copied, setCopied]] = [question.value, useState<unknown>(undefined)];
  const copy = (): void => {
    writeAddress();
    void navigator.clipboard.writeText(location.href).then(() => setCopied(asked));
  };
  return (
    <section aria-label={say("Share", "分享")}>
      <div class="row">
        {isSecureContext && (
          <button onClick={copy}>
            {copied === asked ? say("Copied", "已复制") : say("Copy the link", "复制链接")}
          </button>
        )}
        {asked.definition && (
          <a
            download={fileName(asked)}
            href={`data:text/plain;charset=utf-8,${encodeURIComponent(asked.definition.replace(/\p{Cs}/gu, "\uFFFD"))}`}
          >
            {say(`Save ${fileName(asked)}`, `保存 ${fileName(asked)}`)}
          </a>
        )}
      </div>
      <h2>{say("As a command", "命令行")}</h2>
      <pre id="command">{command(asked)}</pre>
      <h2>{say("In Python", "Python")}</h2>
      <pre id="python">{python(asked, shown.value?.regions)}</pre>
    </section>
  );
}
