// What the clients and the conformance suite expect of Node.js, and Debian 12's version 18 lacks.
import { File } from "node:buffer";
import { webcrypto } from "node:crypto";
import fs from "node:fs";
import { register } from "node:module";

globalThis.crypto ??= webcrypto;
globalThis.File ??= File;

// The suite imports fs.globSync for a command that these tests do not use.
const standIn = `export * from "node:fs"; export { default } from "node:fs";
  export function globSync() { throw new Error("globSync needs Node.js 22"); }`;
const asUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const hook = `export const resolve = (name, context, next) =>
  next(name === "fs" && context.parentURL.includes("/conformance/") ? ${JSON.stringify(asUrl(standIn))} : name, context);`;
if (!fs.globSync) register(asUrl(hook));
