/** Runs the language server, and says what to do when it does not run. */

import * as vscode from "vscode";
import { CloseAction, LanguageClient, State } from "vscode-languageclient/node";
import type { ErrorHandler } from "vscode-languageclient/node";

import { showBeside } from "./documents";
import { withoutLinks } from "./messages";

const NAME = "AutoClaude Memory";
export const COMMAND_SETTING = "autoclaude.server.command";

/** The library reports one failure in several pop-ups. They go to the log, and `Server` shows one. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private client: LanguageClient | undefined;
  private readonly started = new vscode.EventEmitter<LanguageClient>();
  private readonly failed = new vscode.EventEmitter<void>();

  readonly log = vscode.window.createOutputChannel(NAME, { log: true });
  /** Fires for the first start and for each restart. */
  readonly onDidStart = this.started.event;
  readonly onDidFail = this.failed.event;

  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  async restart(): Promise<void> {
    const stopping = this.stop();
    const command = vscode.workspace.getConfiguration().get<unknown>(COMMAND_SETTING);
    if (!isCommand(command)) {
      this.fail(`The setting ${COMMAND_SETTING} must list a program and its arguments: ["autoclaude", "serve"].`);
      return;
    }
    const client = this.createClient(command);
    this.client = client;
    await stopping;
    // Another restart may have overtaken this one.
    if (client !== this.client) {
      return;
    }
    try {
      await client.start();
    } catch {
      if (client === this.client) {
        this.fail(
          `Could not start "${command.join(" ")}". Install the server with "pip install ." in a checkout of ` +
            `${NAME}, or put the full path of "autoclaude" in the setting ${COMMAND_SETTING}.`,
        );
      }
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A client that never started refuses to stop, but still ends its process.
    await client?.dispose().catch((error: unknown) => this.log.debug(String(error)));
  }

  private createClient([command, ...args]: [string, ...string[]]): LanguageClient {
    let hasRun = false;
    const errorHandler: ErrorHandler = {
      error: (...details) => afterCrash.error(...details),
      closed: async () => {
        // A program that exits before it answers would only exit again.
        const outcome = hasRun ? await afterCrash.closed() : { action: CloseAction.DoNotRestart };
        if (hasRun && outcome.action === CloseAction.DoNotRestart) {
          this.fail('The server keeps stopping. The log says why; "AutoClaude: Restart Server" tries again.');
        }
        return { ...outcome, handled: true };
      },
    };
    const client = new QuietClient(
      "autoclaude",
      NAME,
      { command, args },
      {
        // Rust buffers count too: an accepted suggestion is unsaved at first.
        documentSelector: [
          { scheme: "file", language: "csharp" },
          { scheme: "file", language: "rust" },
        ],
        outputChannel: this.log,
        middleware: {
          window: {
            showDocument: async (params, token, next) => (params.external ? next(params, token) : showBeside(params)),
          },
        },
        errorHandler,
        initializationFailedHandler: () => false,
      },
    );
    const afterCrash: ErrorHandler = client.createDefaultErrorHandler();
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        hasRun = true;
        this.started.fire(client);
      }
    });
    return client;
  }

  private fail(message: string): void {
    this.failed.fire();
    void vscode.window.showErrorMessage(withoutLinks(message), "Open Setting", "Show Log").then(async (choice) => {
      if (choice === "Open Setting") {
        await vscode.commands.executeCommand("workbench.action.openSettings", COMMAND_SETTING);
      } else if (choice === "Show Log") {
        this.log.show();
      }
    });
  }
}

function isCommand(value: unknown): value is [string, ...string[]] {
  return Array.isArray(value) && Boolean(value[0]) && value.every((word) => typeof word === "string");
}
