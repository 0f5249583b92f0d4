/** Finds a Python that can hold the server. */

import * as vscode from "vscode";

import { SetUpError } from "./messages";
import { run } from "./programs";
import type { Command, Running } from "./programs";

const SETTING = "autoclaude.python";
const PROBE = `import sys
try:
    import ensurepip, venv
    print("old" if sys.version_info < (3, 11) else "fit")
except ImportError:
    print("old" if sys.version_info < (3, 11) else "no venv")`;
const VERSIONED = ["3.14", "3.13", "3.12", "3.11"].map((version): Command => [`python${version}`]);
// An application that starts from the macOS Dock may lack Homebrew's folders on its PATH.
const USUAL: Command[] =
  process.platform === "win32"
    ? [["py", "-3"], ["python"], ["python3"]]
    : [["python3"], ["python"], ...VERSIONED, ["/opt/homebrew/bin/python3"], ["/usr/local/bin/python3"]];

export async function findPython(running: Running): Promise<Command> {
  const named = vscode.workspace.getConfiguration().get<string>(SETTING, "").trim();
  const verdicts = new Set<string>();
  for (const python of named ? [[named] satisfies Command] : USUAL) {
    const verdict = await run([...python, "-I", "-c", PROBE], running).catch(() => "missing");
    running.signal.throwIfAborted();
    if (verdict === "fit") {
      return python;
    }
    verdicts.add(verdict);
  }
  const which = named ? `"${named}"` : "The Python on PATH";
  const remedy = `or name another in the setting ${SETTING}.`;
  if (verdicts.has("no venv")) {
    throw new SetUpError(`${which} lacks venv. Install that (on Debian and Ubuntu, python3-venv), ${remedy}`, SETTING);
  }
  const fault = verdicts.has("old") ? `${which} is too old` : named ? `${which} does not run` : "None was found";
  throw new SetUpError(
    `AutoClaude needs Python 3.11 or newer. ${fault}. Install it from python.org, ${remedy}`,
    SETTING,
  );
}
