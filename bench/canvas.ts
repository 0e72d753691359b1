// How long the browser's frames take while a box with 300 wired fields is dragged.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { Client, startServer } from './server';

const COLUMNS = 300;

export async function timeCanvas(): Promise<void> {
  const { findChromium }: { findChromium(): string | undefined } = await import(
    pathToFileURL(resolve('scripts', 'browser.js')).href
  );
  const [server, browser] = [await startServer(), await chromium.launch({ executablePath: findChromium() })];
  try {
    const client = await Client.signedInAt(server.setupLink ?? '');
    const names = Array.from({ length: COLUMNS }, (_, index) => `answer_${index}`);
    const entity = { name: 'Form', key: names.slice(0, 1), properties: names.map((name) => ({ name, type: 'text' })) };
    await client.command('saveOntology', { ontology: { entities: [entity] }, baseRevision: 0 });
    const nodes = [
      { id: 'form', entity: 'Form', properties: Object.fromEntries(names.map((column) => [column, { column }])) },
    ];
    const { id } = await client.command<{ id: string }>('saveMapping', {
      mapping: { name: 'Forms', source: 'forms', columns: names.map((name) => ({ name })), nodes },
    });
    const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
    const [name = '', value = ''] = client.cookie.split('=');
    await page.context().addCookies([{ name, value, url: client.origin }]);
    await page.goto(`${client.origin}/mappings/${id}?view=canvas`);
    const head = page.locator('.shape[data-kind="entity"] .shape-head');
    await head.hover();
    const before = await head.boundingBox();
    await page.mouse.down();
    await page.evaluate(
      'times = []; requestAnimationFrame(function note(time) { times.push(time); requestAnimationFrame(note); })',
    );
    await page.mouse.move(1000, 400, { steps: 120 });
    const sorted = (await page.evaluate<number[]>('times.slice(1).map((time, index) => time - times[index])')).sort(
      (a, b) => a - b,
    );
    await page.mouse.up();
    assert.notDeepEqual(await head.boundingBox(), before);
    const at = (share: number): number => Math.round(sorted[Math.floor(sorted.length * share)] ?? Number.NaN);
    console.log(
      `\nDragging a box with ${COLUMNS} wired fields: frames of ${at(0.5)} ms, and ${at(0.95)} ms at the 95th percentile`,
    );
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
}
