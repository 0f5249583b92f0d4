/** Errors as the user reads them, and text from the user's code kept from acting as markup. */

/** Its message says what to do. */
export class SetUpError extends Error {
  constructor(
    message: string,
    readonly setting = "autoclaude.server.command",
  ) {
    super(message);
  }
}

/** A notification turns `[text](target)` into a link, which may run a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** The status bar, lenses and pickers turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

export function reasonOf(error: unknown): string {
  return withoutLinks(error instanceof Error ? error.message : String(error));
}

export function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, " ").trim();
}

/** For Markdown. Escaping all punctuation also keeps an address from becoming a link. */
export function escaped(text: string): string {
  return oneLine(text).replaceAll(/[!-/:-@[-`{-~]/g, "\\$&");
}

export function fenced(code: string, language: string): string {
  const fence = "`".repeat(Math.max(2, ...Array.from(code.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
