// The conformance suite imports fs.globSync, which came with Node.js 22, for a command that these tests do not use.
import fs from "node:fs";
import { register } from "node:module";

const standIn = `export * from "node:fs"; export { default } from "node:fs";
  export function globSync() { throw new Error("globSync needs Node.js 22"); }`;
const asUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const hook = `export const resolve = (name, context, next) =>
  next(name === "fs" && context.parentURL.includes("/conformance/") ? ${JSON.stringify(asUrl(standIn))} : name, context);`;
if (!fs.globSync) register(asUrl(hook));
