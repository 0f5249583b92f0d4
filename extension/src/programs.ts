/** Runs a program to its end, without a shell. */

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export type Command = [string, ...string[]];

export interface Running {
  /** Not the workspace, since Windows looks for a program there before it looks on PATH. */
  cwd: string;
  signal: AbortSignal;
  onLine?: (line: string) => void;
}

/** Gives its last line. If it fails, that is the error's message. */
export function run([program, ...args]: Command, { cwd, signal, onLine }: Running): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, signal, windowsHide: true, stdio: ["ignore", "pipe", "pipe"] });
    let last = "";
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        last = line.trim() || last;
        onLine?.(line);
      });
    }
    child.on("error", reject);
    child.on("close", (status) => (status === 0 ? resolve(last) : reject(new Error(last || `${program} failed.`))));
  });
}
