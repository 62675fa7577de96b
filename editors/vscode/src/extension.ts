import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { locate } from "./locate";

const installCommand = "go install ./cmd/retrylint";

let client: LanguageClient | undefined;
// Starts and stops take turns, so that two servers never run at once.
let lastRestart = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("retrylint", { log: true });
  const restart = () =>
    (lastRestart = lastRestart
      .then(stop)
      .then(() => start(log))
      .catch((error: unknown) => void vscode.window.showErrorMessage(`retrylint did not start: ${String(error)}`)));

  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("retrylint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("retrylint")) {
        void restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return lastRestart.then(stop);
}

async function start(log: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("retrylint");
  const configured = settings.get("path", "");
  const env = { ...process.env, ...settings.get<Record<string, string>>("env") };
  const command = await locate(configured, env);
  if (command === null) {
    void explainInstall(configured);
    return;
  }
  client = new LanguageClient(
    "retrylint",
    { command, args: ["lsp"], options: { env } },
    { documentSelector: [{ scheme: "file", language: "go" }], outputChannel: log },
  );
  await client.start();
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) {
    await old.dispose();
  }
}

async function explainInstall(configured: string): Promise<void> {
  const problem =
    configured === "" ? "retrylint is not installed." : `There is no program at ${configured}, which retrylint.path names.`;
  const [tryAgain, setPath] = ["Try again", "Set the path"];
  const choice = await vscode.window.showWarningMessage(
    `${problem} Run "${installCommand}" in a clone of retrylint's repository, or put the program from a release archive on your PATH.`,
    tryAgain,
    setPath,
  );
  if (choice === tryAgain) {
    await vscode.commands.executeCommand("retrylint.restart");
  } else if (choice === setPath) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "retrylint.path");
  }
}
