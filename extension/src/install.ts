/** Installs the server that the extension carries into the extension's own storage. */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

import { reasonOf, SetUpError } from "./messages";
import { run } from "./programs";
import type { Command, Running } from "./programs";
import { findPython } from "./python";

const READY = "ready";
const PREFIX = "server-";
const UNUSED_MS = 30 * 24 * 3600 * 1000;

/** Each installation has a new folder, which counts once it holds `READY`. So two windows can install at once. */
export class Installer {
  private readonly storage: string;
  private readonly wheels: string;
  private installing: Promise<string> | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.storage = context.globalStorageUri.fsPath;
    this.wheels = context.asAbsolutePath(path.join("dist", "server"));
  }

  /** What runs `autoclaude`. `-I` keeps the workspace's own Python files out of it. */
  async command(anew: boolean): Promise<Command> {
    this.installing ??= this.prepare(anew).finally(() => (this.installing = undefined));
    return [pythonIn(await this.installing), "-I", "-X", "utf8", "-m", "autoclaude"];
  }

  private async prepare(anew: boolean): Promise<string> {
    const [name] = await fs.readdir(this.wheels).catch(() => []);
    if (name === undefined) {
      throw new SetUpError("This build of the extension carries no server. Name one in the settings.");
    }
    const wheel = path.join(this.wheels, name);
    const python = vscode.workspace.getConfiguration().get<string>("autoclaude.python", "");
    const digest = createHash("sha256")
      .update(await fs.readFile(wheel))
      .update(python)
      .digest("hex");
    const prefix = path.join(this.storage, `${PREFIX}${digest.slice(0, 8)}-`);
    await fs.mkdir(this.storage, { recursive: true });
    const folders = (await fs.readdir(this.storage))
      .filter((each) => each.startsWith(PREFIX))
      .map((each) => path.join(this.storage, each));
    const ready = folders.filter(
      (each) => each.startsWith(prefix) && existsSync(path.join(each, READY)) && existsSync(pythonIn(each)),
    );
    if (anew) {
      await Promise.all(ready.splice(0).map((each) => fs.rm(path.join(each, READY), { force: true })));
    }
    const folder = ready[0] ?? (await this.install(wheel, prefix));
    await fs.writeFile(path.join(folder, READY), "");
    await fs.utimes(folder, new Date(), new Date());
    void Promise.allSettled(folders.filter((each) => each !== folder).map(removeIfUnused));
    return folder;
  }

  private async install(wheel: string, prefix: string): Promise<string> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "Setting up AutoClaude",
      cancellable: true,
    };
    return vscode.window.withProgress(options, async (progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => abort.abort());
      const running: Running = { cwd: this.storage, signal: abort.signal };
      const onLine = (line: string): void => {
        this.log.info(line);
        const needed = /^Collecting ([\w.-]+)/.exec(line)?.[1];
        if (needed || line.startsWith("Installing collected")) {
          progress.report({ message: needed ? `fetching ${needed}…` : "installing the server…" });
        }
      };
      const folder = await fs.mkdtemp(prefix);
      try {
        progress.report({ message: "looking for Python…" });
        const python = await findPython(running);
        progress.report({ message: "making its Python environment…" });
        await run([...python, "-I", "-m", "venv", folder], { ...running, onLine });
        const pip = ["-I", "-m", "pip", "install", "--no-input", "--no-compile", "--disable-pip-version-check", wheel];
        await run([pythonIn(folder), ...pip], { ...running, onLine });
        return folder;
      } catch (error) {
        await fs.rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
        throw abort.signal.aborted ? new SetUpError("The set-up was cancelled.") : explained(error);
      }
    });
  }
}

function explained(error: unknown): SetUpError {
  return error instanceof SetUpError
    ? error
    : new SetUpError(
        "The server could not be installed. The first start needs pip's package index: check the network and any " +
          `proxy. pip said: ${reasonOf(error)}`,
      );
}

function pythonIn(environment: string): string {
  return path.join(environment, ...(process.platform === "win32" ? ["Scripts", "python.exe"] : ["bin", "python"]));
}

/** Another window may still be running an older server. */
async function removeIfUnused(folder: string): Promise<void> {
  if (Date.now() - (await fs.stat(folder)).mtimeMs > UNUSED_MS) {
    await fs.rm(folder, { recursive: true, force: true });
  }
}
