// A small editor, for the tests and the benchmark of `weir lsp`.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export class Editor extends EventEmitter {
  /** By file name: what is open, and what the server last published. */
  documents = new Map();
  published = new Map();
  messages = [];
  #input = Buffer.alloc(0);
  #count = 0;

  constructor(weir, folder, cache, words = []) {
    super();
    this.folder = folder;
    const env = { ...process.env, WEIR_CACHE_DIR: cache };
    this.server = spawn(weir, ['lsp', ...words], { cwd: folder, env, stdio: ['pipe', 'pipe', 'inherit'] });
    this.exited = once(this.server, 'exit').then(([status]) => status);
    this.server.stdout.on('data', (bytes) => this.#receive(bytes));
  }

  #receive(bytes) {
    this.#input = Buffer.concat([this.#input, bytes]);
    for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(this.#input.toString('latin1', 0, 64))); ) {
      const end = header[0].length + Number(header[1]);
      if (this.#input.length < end) return;
      const message = JSON.parse(this.#input.subarray(header[0].length, end));
      this.#input = this.#input.subarray(end);
      if (message.method === 'textDocument/publishDiagnostics') {
        this.published.set(this.name(message.params.uri), message.params);
      } else {
        this.messages.push(message);
      }
      this.emit('message');
    }
  }

  uri = (name) => pathToFileURL(path.join(this.folder, name)).href;
  name = (uri) => path.relative(this.folder, fileURLToPath(uri));
  text = (name) => this.documents.get(name)?.text ?? fs.readFileSync(path.join(this.folder, name), 'utf8');
  diagnostics = (name) => this.published.get(name)?.diagnostics ?? [];

  async until(look) {
    while (!look()) await once(this, 'message', { signal: AbortSignal.timeout(240_000) });
    return look();
  }

  write(body) {
    this.server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  notify(method, params) {
    this.write(JSON.stringify({ jsonrpc: '2.0', method, params }));
  }

  request(method, params) {
    const id = ++this.#count;
    this.write(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
    return this.until(() => this.messages.find((message) => message.id === id));
  }

  async start(params = { rootUri: this.uri('.') }) {
    const codeAction = { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } };
    const capabilities = { textDocument: { codeAction, hover: { contentFormat: ['markdown', 'plaintext'] } } };
    this.offered = (await this.request('initialize', { capabilities, ...params })).result.capabilities;
    this.notify('initialized', {});
    return this;
  }

  async stop() {
    await this.request('shutdown');
    this.notify('exit');
    return this.exited;
  }

  /** Opens or changes a buffer, and does not wait. */
  type(name, text = this.text(name)) {
    const textDocument = { uri: this.uri(name), version: ++this.#count };
    if (this.documents.has(name)) this.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
    else this.notify('textDocument/didOpen', { textDocument: { ...textDocument, languageId: 'cpp', text } });
    this.documents.set(name, { text, version: textDocument.version });
  }

  /** Resolves when the diagnostics of this version are in. */
  edit(name, text) {
    this.type(name, text);
    return this.until(() => this.published.get(name)?.version === this.documents.get(name).version);
  }

  /** The server answers in order, so all that it had published by then has arrived. */
  async settle(name, text) {
    await this.edit(name, text);
    await this.request('weir/none');
  }

  /** JavaScript's strings count in UTF-16, as the protocol does. */
  offset(name, { line, character }) {
    return this.text(name).split('\n').slice(0, line).reduce((sum, each) => sum + each.length + 1, character);
  }

  textAt = (name, { start, end }) => this.text(name).slice(this.offset(name, start), this.offset(name, end));

  async actions(name, range) {
    const params = { textDocument: { uri: this.uri(name) }, range, context: { diagnostics: [] } };
    return (await this.request('textDocument/codeAction', params)).result;
  }

  async apply(action) {
    const [[uri, edits]] = Object.entries(action.edit.changes);
    const name = this.name(uri);
    const spans = edits.map(({ range, newText }) => [this.offset(name, range.start), this.offset(name, range.end), newText]);
    const splice = (text, [start, end, newText]) => text.slice(0, start) + newText + text.slice(end);
    await this.settle(name, spans.sort((a, b) => a[0] - b[0]).reduceRight(splice, this.text(name)));
  }
}
