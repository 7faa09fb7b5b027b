// Starts `weir lsp`, and starts it again when its settings change. All else is the server's.
import * as vscode from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';

let client: LanguageClient | undefined;
/** Starts and stops take turns, so that two servers never run at once. */
let lastStep: Promise<void> = Promise.resolve();

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, 'Open Settings')) {
    await vscode.commands.executeCommand('workbench.action.openSettings', 'weir.path');
  }
}

async function start(outputChannel: vscode.OutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration('weir');
  const command = settings.get<string>('path') || 'weir';
  client = new LanguageClient(
    'weir',
    'Weir',
    { command, args: ['lsp', ...settings.get<string[]>('arguments', [])] },
    {
      documentSelector: [
        { scheme: 'file', language: 'c' },
        { scheme: 'file', language: 'cpp' },
        { scheme: 'file', pattern: '**/weir.yaml' },
      ],
      outputChannel,
    },
  );
  try {
    await client.start();
  } catch {
    void offerSettings(`Weir could not run '${command} lsp'. Install Weir, or set weir.path.`);
  }
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel('Weir');
  const restart = (): Promise<void> =>
    (lastStep = lastStep
      .then(stop)
      .catch((error: unknown) => output.appendLine(String(error)))
      .then(() => start(output)));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand('weir.restart', restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('weir')) void restart();
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return lastStep.then(stop);
}
