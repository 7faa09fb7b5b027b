// The official conformance suite, through a loopback proxy that adds an assertion as Pomerium does.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import test from "node:test";
import { beside, current, httpSection, listen, loopback, mint, project } from "./support.mjs";

const suite = ["--import", "./older-node.mjs", "node_modules/@modelcontextprotocol/conformance/dist/index.js"];
const tools = `tools:
  test_simple_text: {description: d, template: This is a simple text response for testing., format: plain}
  test_error_handling: {description: d, command: ["false"]}
  test_logging_tool: {description: d, command: [echo, done]}
  test_streaming_elicitation: {description: d, command: [echo, done]}
`;
const common = ["tools-list", "tools-call-simple-text", "tools-call-error", "dns-rebinding-protection"];
const scenarios = {
  "2025-11-25": [...common, "server-initialize", "ping", "server-session-lifecycle", "server-sse-multiple-streams"],
  [current]: [...common, "server-stateless", "caching", "http-header-validation", "server-sse-multiple-streams"],
};
// These checks need prompts, resources, or a tool that asks something of the client.
const notForTools = new Set([
  "sep-2549-prompts-list-caching-hints",
  "sep-2549-resources-list-caching-hints",
  "sep-2549-resources-templates-list-caching-hints",
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
]);

test("conformance", async (context) => {
  let service;
  const front = await loopback(context, async (request, response) => {
    const headers = { ...request.headers, "x-pomerium-jwt-assertion": await mint() };
    const onward = http.request(service.url, { method: request.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  const file = project(context, { "tools.yaml": tools + httpSection(`origins: ["http://${front}"]`) });
  service = await listen(context, file);

  for (const [version, names] of Object.entries(scenarios)) {
    for (const name of names) {
      await context.test(`${name} at ${version}`, async (inner) => {
        const folder = beside(file, `${version}-${name}`);
        const options = ["--url", `http://${front}/mcp`, "--scenario", name, "--spec-version", version, "-o", folder];
        await new Promise((resolve) => execFile(process.execPath, [...suite, "server", ...options], resolve));
        const checks = JSON.parse(fs.readFileSync(path.join(folder, fs.readdirSync(folder)[0], "checks.json")));
        const passed = checks.filter((check) => check.status === "SUCCESS");
        const failed = checks.filter((check) => ["FAILURE", "WARNING"].includes(check.status) && !notForTools.has(check.id));
        inner.diagnostic(`${passed.length} checks passed`);
        assert.deepEqual(failed.map((check) => `${check.id}: ${check.errorMessage}`), []);
        assert.ok(passed.length > 0);
      });
    }
  }
});
