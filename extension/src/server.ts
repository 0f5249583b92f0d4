/** Runs the language server, and says what to do when it does not run. */

import * as os from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  CodeLensRequest,
  ExecuteCommandRequest,
  LanguageClient,
  LSPErrorCodes,
  ResponseError,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type { ErrorHandler, Middleware } from "vscode-languageclient/node";

import { applyKeepingSaved, showBeside } from "./documents";
import type { Installer } from "./install";
import { reasonOf, SetUpError, withoutIcons } from "./messages";
import type { Command } from "./programs";
import { changed, progressChanged } from "./protocol";
import type { Progress } from "./protocol";

const COMMAND_SETTING = "autoclaude.server.command";

/** "starting" lasts until the C# has been read. */
export type Phase = "starting" | "ready" | "failed";

/** The library reports one failure in several pop-ups. They go to the log, and `Server` shows one. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private client: LanguageClient | undefined;
  private attempts = 0;
  private readonly started = new vscode.EventEmitter<LanguageClient>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly lessonChanges = new vscode.EventEmitter<void>();

  phase: Phase | undefined;
  progress: Progress | undefined;
  /** Of the server that last started. */
  command: Command | undefined;
  /** Fires for the first start and for each restart. */
  readonly onDidStart = this.started.event;
  /** The phase, the progress or the tree. */
  readonly onDidChange = this.changes.event;
  readonly onDidChangeLessons = this.lessonChanges.event;

  constructor(
    private readonly installer: Installer,
    readonly log: vscode.LogOutputChannel,
  ) {}

  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** Does what the user asked for. If it cannot, it says why and gives nothing. */
  async ask<T>(work: (client: LanguageClient) => Promise<T>): Promise<T | undefined> {
    try {
      if (this.running) {
        return await work(this.running);
      }
      const reasons = {
        starting: "AutoClaude is still starting. Try again in a moment.",
        failed: 'The server is not running. "AutoClaude: Show Log" says why.',
      };
      const reason = this.phase ? reasons[this.phase === "failed" ? "failed" : "starting"] : "Open a folder first.";
      void vscode.window.showWarningMessage(reason);
    } catch (error) {
      if (!(error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled)) {
        void vscode.window.showWarningMessage(reasonOf(error));
      }
    }
    return undefined;
  }

  /** Runs one of the server's commands, and says whether it succeeded. */
  async execute(command: string, ...args: unknown[]): Promise<boolean> {
    const succeeded = await this.ask(async (client) => {
      await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
      return true;
    });
    return succeeded ?? false;
  }

  redrawLenses(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      this.running?.getFeature(CodeLensRequest.method).getProvider(document)?.onDidChangeCodeLensEmitter.fire();
    }
  }

  async restart({ reinstall = false } = {}): Promise<void> {
    // Without a folder there is no workspace to port. Opening one activates the extension again.
    if (!vscode.workspace.workspaceFolders) {
      return;
    }
    const stopping = this.stop();
    const attempt = this.attempts;
    this.enter("starting");
    try {
      await stopping;
      const named = namedCommand();
      const command: Command = named ?? [...(await this.installer.command(reinstall)), "serve"];
      // Another restart may have overtaken this one.
      if (attempt === this.attempts) {
        this.command = command;
        this.client = this.createClient(command);
        await this.client.start().catch(() => {
          throw new SetUpError(
            named
              ? `Could not start "${named.join(" ")}". Correct the setting ${COMMAND_SETTING}, or empty it to use ` +
                  "the server that comes with the extension."
              : 'The server did not start. The log says why; "AutoClaude: Reinstall Server" may mend it.',
          );
        });
      }
    } catch (error) {
      if (attempt === this.attempts) {
        void this.fail(error);
      }
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.attempts += 1;
    // A client that never started refuses to stop, but still ends its process.
    await client?.dispose().catch((error: unknown) => this.log.debug(String(error)));
  }

  private enter(phase: Phase, progress?: Progress): void {
    this.phase = phase;
    this.progress = progress;
    void vscode.commands.executeCommand("setContext", "autoclaude.hasModules", Boolean(progress?.modules.length));
    void vscode.commands.executeCommand("setContext", "autoclaude.server", phase);
    this.changes.fire();
  }

  private createClient([command, ...args]: Command): LanguageClient {
    let hasRun = false;
    const errorHandler: ErrorHandler = {
      error: (...details) => afterCrash.error(...details),
      closed: async () => {
        // A program that exits before it answers would only exit again.
        const outcome = hasRun ? await afterCrash.closed() : { action: CloseAction.DoNotRestart };
        if (hasRun && outcome.action === CloseAction.DoNotRestart) {
          void this.fail(new SetUpError("The server keeps stopping. The log says why."));
        } else if (hasRun) {
          this.enter("starting");
        }
        return { ...outcome, handled: true };
      },
    };
    const client = new QuietClient(
      "autoclaude",
      "AutoClaude Memory",
      // In the workspace, a program or a Python module of the same name could take the server's place.
      { command, args, options: { cwd: os.homedir() } },
      {
        // Rust buffers count too: an accepted suggestion is unsaved at first.
        documentSelector: [
          { scheme: "file", language: "csharp" },
          { scheme: "file", language: "rust" },
        ],
        initializationOptions: { commands: ["autoclaude.showRust", "autoclaude.showChanges"] },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: this.middleware(),
        errorHandler,
        initializationFailedHandler: () => false,
      },
    );
    const afterCrash: ErrorHandler = client.createDefaultErrorHandler();
    client.onNotification(progressChanged, (progress) => {
      if (progress.error) {
        this.log.error(progress.error);
      }
      this.enter(progress.error ? "failed" : "ready", progress);
    });
    client.onNotification(changed, ({ view }) => (view === "lessons" ? this.lessonChanges : this.changes).fire());
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        hasRun = true;
        this.started.fire(client);
      }
    });
    return client;
  }

  private middleware(): Middleware {
    return {
      executeCommand: (command, args: unknown[]) => this.execute(command, ...args),
      provideCodeLenses: async (document, token, next) => {
        const lenses = isOn("codeLens", document) ? await next(document, token) : [];
        for (const { command } of lenses ?? []) {
          if (command) {
            command.title = withoutIcons(command.title);
          }
        }
        return lenses;
      },
      provideHover: (document, position, token, next) =>
        isOn("hover", document) ? next(document, position, token) : null,
      window: {
        showDocument: async (params, token, next) => (params.external ? next(params, token) : showBeside(params)),
      },
      workspace: { handleApplyEdit: applyKeepingSaved },
    };
  }

  private async fail(error: unknown): Promise<void> {
    this.enter("failed");
    this.log.error(reasonOf(error));
    const choice = await vscode.window.showErrorMessage(reasonOf(error), "Try Again", "Open Setting", "Show Log");
    if (choice === "Try Again") {
      await this.restart();
    } else if (choice === "Open Setting") {
      const setting = error instanceof SetUpError ? error.setting : COMMAND_SETTING;
      await vscode.commands.executeCommand("workbench.action.openSettings", setting);
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }
}

function isOn(setting: string, document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration("autoclaude", document).get(setting, true);
}

function namedCommand(): Command | undefined {
  const value = vscode.workspace.getConfiguration().get<unknown>(COMMAND_SETTING) ?? [];
  if (Array.isArray(value) && value.every((word) => typeof word === "string") && value[0] !== "") {
    const [program, ...args] = value;
    return program === undefined ? undefined : [program, ...args];
  }
  throw new SetUpError(
    `The setting ${COMMAND_SETTING} must list a program and its arguments: ["autoclaude", "serve"].`,
  );
}
