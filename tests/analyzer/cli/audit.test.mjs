// The audit report in a real browser.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Folder, requireTool, server, tool } from './support.mjs';

const markup = '<img src=x onerror=alert(1)>{{weir}}';
const files = {
  ...server,
  'src/<b>old.c': tool('old', markup),
  'src/safe.c': tool('safe').replace('run(', 'run_safely(').replace('\n\n', '\nvoid run_safely(const char*);\n'),
  'weir.yaml': `waivers: [{entry: bash, rule: shell, reason: "${markup}", expires: 2999-12-31}]
mappers: [{function: run_safely, accepts: 0, rules: [shell], reason: reviewed}]`,
};

let browser;
before(async () => {
  const executablePath = new Folder().run(0, ['sh', '-c', 'command -v chromium']).stdout.trim();
  const args = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND'];
  browser = await requireTool('playwright-core').chromium.launch({ executablePath, args });
});
after(() => browser.close());

test('the same input gives the same bytes, wherever it lies', () => {
  const [first, second] = [new Folder(files), new Folder(files)];
  first.weir(0, 'report', '--output', 'a.html', '--also', 'json=a.json');
  second.weir(0, 'report', '--output', 'a.html', '--no-cache', '--jobs', '1');
  second.weir(0, 'report', '--output', 'a.json');
  assert.equal(first.read('a.html'), second.read('a.html'));
  assert.equal(first.read('a.json'), second.read('a.json'));
  second.write({ 'weir.yaml': `${files['weir.yaml']}\nexclude: [x]` }).weir(0, 'report', '--output', 'a.json');
  assert.notEqual(JSON.parse(first.read('a.json')).rules_digest, JSON.parse(second.read('a.json')).rules_digest);
});

test('the page shows the facts, loads nothing, and prints', async () => {
  const repository = new Folder(files);
  repository.weir(0, 'baseline', '--output', 'base.json');
  const commit = repository.commit({ 'src/fresh.c': tool('fresh') });
  repository.weir(0, 'report', '--output', 'a.html', '--also', 'json=a.json', '--baseline', 'base.json');
  const facts = JSON.parse(repository.read('a.json'));

  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const url = pathToFileURL(repository.at('a.html')).href;
  const events = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  await page.goto(url);
  assert.deepEqual(events, [url]);
  assert.equal(await page.locator('img, script').count(), 0);

  const texts = (selector) => page.locator(selector).allTextContents();
  const text = (selector) => page.locator(selector).innerText();
  assert.match(await text('#verdict'), /Fails the gate/);
  assert.deepEqual(await texts('#questions td:last-child'), ['Yes', 'Yes', 'Not shown', 'Not shown', 'Not shown']);
  const questions = await page.locator('#questions').boundingBox();
  assert.ok(questions.y + questions.height <= 720, 'the five questions are on the first screen');

  const shellCells = await page.$$eval('.matrix tbody td:nth-child(2)', (cells) => cells.map((cell) => cell.title));
  assert.deepEqual(facts.matrix.map((row) => row.tool), ['bash', 'fresh', 'old', 'safe']);
  assert.deepEqual(shellCells, ['waived', 'unguarded', 'unguarded', 'mapped'].map((state) => `shell: ${state}`));
  assert.deepEqual(await texts('svg g.mapped text'), ['run_safely · shell']);
  assert.equal(await page.locator('article').count(), facts.findings.length);
  assert.ok((await texts('article mark')).includes('system(line)'));
  const steps = page.locator('#finding-1 tr:visible');
  assert.ok((await steps.count()) < facts.findings[0].trace.length);
  await page.check('#finding-1 input');
  assert.equal(await steps.count(), facts.findings[0].trace.length);
  assert.match(await text('#mapped'), /safe: command[^]*run_safely[^]*reviewed/);
  assert.ok((await text('#waivers')).includes(`${markup}\t2999-12-31`));
  assert.match(await text('#baseline'), /1 new, 1 unchanged, 0 gone[^]*fresh/);
  assert.match(await text('#controls'), /CWE-78 .*\s+2 unguarded, 1 waived, 1 mapped/);
  assert.match(await text('#provenance'), new RegExp(`${commit}[^]*${facts.rules_digest}`));
  for (const link of await page.$$eval('a', (links) => links.map((each) => each.hash))) {
    assert.equal(await page.locator(link).count(), 1, link);
  }
  for (const width of [1280, 600]) {
    await page.setViewportSize({ width, height: 720 });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `fits ${width} pixels`);
  }

  await page.pdf({ path: repository.at('a.pdf'), format: 'A4' });
  const pages = repository.run(0, ['pdftotext', '-raw', 'a.pdf', '-']).stdout.split('\f');
  assert.match(pages[0], /Fails the gate[^]*Do attempts at traversal/);
  assert.ok(pages.join('').includes(facts.rules_digest));
});
