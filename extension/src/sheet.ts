/** Lays suggestions out as one Rust document. All that is not their code is a comment. */

import type { Suggestion, Suggestions } from "./protocol";

const WIDTH = 42;
const KINDS = { exact: "Exact match", translation: "Translation", fuzzy: "Similar C#" };

export interface Section {
  line: number;
  suggestion: Suggestion;
}

export interface Sheet {
  text: string;
  sections: Section[];
  tints: { line: number; name: "heading" | "removed" | "added" }[];
}

export function layOut({ suggestions, conflicts, warnings }: Suggestions): Sheet {
  const lines: string[] = [];
  const [sections, tints]: [Sheet["sections"], Sheet["tints"]] = [[], []];
  for (const [index, suggestion] of suggestions.entries()) {
    const { kind, score, explanation, gaps, notes, differences, imports, rust } = suggestion;
    sections.push({ line: lines.length, suggestion });
    tints.push({ line: lines.length, name: "heading" });
    lines.push(`// ${index + 1} of ${suggestions.length}: ${KINDS[kind]}, score ${score.toFixed(2)}`);
    const remarks = [
      explanation,
      ...gaps.map(({ line, csharp }) => `Gap, line ${line}: ${csharp}`),
      ...notes.map(({ line, text }) => `Note, line ${line}: ${text}`),
      ...(differences.length > 0 ? ["Its C# (-) and yours (+):"] : []),
    ];
    lines.push(...remarks.flatMap(comment));
    for (const difference of differences) {
      const name = difference.startsWith("-") ? "removed" : "added";
      for (const line of comment(difference)) {
        tints.push({ line: lines.push(line) - 1, name });
      }
    }
    lines.push(...imports.map((path) => `use ${path};`), "", ...rust.trimEnd().split(/\r\n?|\n/), "");
  }
  lines.push(...[...conflicts.map(({ member, text }) => `${member}: ${text}`), ...warnings].flatMap(comment));
  return { text: lines.join("\n"), sections, tints };
}

/** Wrapped, since the preview has half a window. */
function comment(text: string): string[] {
  const pieces = new RegExp(String.raw`\S.{0,${WIDTH - 1}}(?=\s|$)|\S+`, "g");
  return text
    .split(/\r\n?|\n/)
    .flatMap((line) => (line.match(pieces) ?? []).map((piece, at) => `// ${at > 0 ? "  " : ""}${piece.trimEnd()}`));
}
