// Each test file is run as: node FILE WEIR_GUARD EXAMPLE_FOLDER FOLDER_OF_THE_OLDER_CLIENT
import "./older-node.mjs";
import { SignJWT, calculateJwkThumbprint, exportJWK, generateKeyPair } from "jose";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

export const [guard, example, olderClient] = process.argv.slice(2);
export const audience = "tools.example.com";
export const current = "2026-07-28";
export const httpSection = (more = "") => `http: {pomerium: {audience: ${audience}, keys: keys.json}, ${more}}\n`;

export async function newKey(alg = "ES256") {
  const { publicKey, privateKey } = await generateKeyPair(alg);
  const jwk = await exportJWK(publicKey);
  return { alg, privateKey, jwk: { ...jwk, alg, use: "sig", kid: await calculateJwkThumbprint(jwk) } };
}
export const key = await newKey();
export const keySet = (...keys) => JSON.stringify({ keys: keys.map((one) => one.jwk) });
export const now = () => Math.floor(Date.now() / 1000);

/** The claims that Pomerium sends. */
export const claims = (more = {}) => ({
  ...{ iss: audience, aud: audience, jti: randomUUID(), iat: now(), exp: now() + 300, sid: randomUUID() },
  ...{ sub: "u-1", user: "u-1", email: "user@example.com", name: "Test", groups: ["engineers"], ...more },
});
export const mint = (more, signer = key, header = {}) =>
  new SignJWT(claims(more))
    .setProtectedHeader({ alg: signer.alg, kid: signer.jwk.kid, typ: "JWT", ...header })
    .sign(signer.privateKey);

/** A new folder with these files and the public key. Returns the path of its tools.yaml. */
export function project(context, files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "weir-test-"));
  fs.chmodSync(folder, 0o755);
  context.after(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, text] of Object.entries({ "keys.json": keySet(key), ...files })) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return path.join(folder, "tools.yaml");
}
export const beside = (file, name) => path.join(path.dirname(file), name);

export async function until(what, look) {
  for (let tries = 0; tries < 3000; ++tries) {
    const found = await look();
    if (found) return found;
    await sleep(20);
  }
  assert.fail(`gave up waiting until ${what}`);
}

export async function loopback(context, handler) {
  const server = http.createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `127.0.0.1:${server.address().port}`;
}

const parsed = (line) => (line.startsWith("{") ? JSON.parse(line) : { text: line });

/** Starts the service. `log` and `replies` fill with the lines of its stderr and stdout. */
export function start(context, file, options = [], env = {}) {
  const child = spawn(guard, ["serve", file, ...options], { env: { ...process.env, ...env } });
  const service = { child, log: [], replies: [], exited: once(child, "exit") };
  readline.createInterface(child.stderr).on("line", (line) => service.log.push(parsed(line)));
  readline.createInterface(child.stdout).on("line", (line) => service.replies.push(JSON.parse(line)));
  service.logged = (wanted) =>
    until(`the log has ${JSON.stringify(wanted)}`, () =>
      service.log.find((entry) => Object.entries(wanted).every(([name, value]) => entry[name] === value)),
    );
  service.send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  service.reply = (id) => until(`${id} is answered`, () => service.replies.find((reply) => reply.id === id));
  service.call = async (name, values) => {
    const message = toolCall(name, values);
    service.send(message);
    return (await service.reply(message.id)).result;
  };
  context.after(() => child.kill("SIGKILL"));
  return service;
}

let lastId = 0;
export const request = (method, params) => ({ jsonrpc: "2.0", id: ++lastId, method, params });
export const toolCall = (name, values) => request("tools/call", { name, arguments: values });
export const texts = (result) => result.content.map((block) => block.text);

export function exchange(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const sent = http.request(url, { agent: false, ...options }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, json: text ? JSON.parse(text) : undefined });
    });
    sent.on("error", reject).end(body);
  });
}

export async function listen(context, file, env) {
  const service = start(context, file, ["--listen", "127.0.0.1:0"], env);
  service.url = (await service.logged({ event: "listening" })).url;
  service.health = () => exchange(new URL("/healthz", service.url));
  /** `token: null` sends no assertion. */
  service.post = async (message, { token, headers, signal } = {}) => {
    const assertion = token === null ? {} : { "X-Pomerium-Jwt-Assertion": token ?? (await mint()) };
    const body = typeof message === "string" ? message : JSON.stringify(message);
    const all = { "Content-Type": "application/json", ...assertion, ...headers };
    return exchange(service.url, { method: "POST", headers: all, body, signal });
  };
  return service;
}
