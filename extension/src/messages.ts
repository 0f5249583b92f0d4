/** Keeps text from the user's code from acting as markup. */

/** A notification turns `[text](target)` into a link, which may run a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** The status bar turns `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

export function reasonOf(error: unknown): string {
  return withoutLinks(error instanceof Error ? error.message : String(error));
}
