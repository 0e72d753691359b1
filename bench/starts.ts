// What people wait for before any data is involved.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { distinct, sum } from '../engine/model/collections';
import { median, medianSeconds, secondsFor } from './measure';
import { Client, startServer } from './server';

const ROUNDS = 7;

const commandSeconds = (...words: string[]): Promise<number> =>
  medianSeconds(ROUNDS, () => execFileSync(process.execPath, ['bin/mapwright.js', ...words]));

async function firstPageSeconds(): Promise<number> {
  const started = performance.now();
  const server = await startServer();
  const waited = performance.now() - started;
  const page = await secondsFor(async () =>
    assert.match(await (await fetch(server.setupLink as string)).text(), /<form/),
  );
  await server.stop();
  return waited / 1000 + page;
}

async function mappingListKilobytes(): Promise<number> {
  const server = await startServer();
  const client = await Client.signedInAt(server.setupLink as string);
  const page = await (await client.fetch('/mappings')).text();
  const scripts = distinct(
    [...page.matchAll(/(?:href=|from |import\(? ?)"(\/assets\/[^"]+\.js)"/g)].map(([, path]) => `${path}`),
  );
  const sizes = await Promise.all(
    scripts.map(async (path) => gzipSync(await (await client.fetch(path)).bytes()).length),
  );
  await server.stop();
  return sum(sizes) / 1000;
}

export async function timeStarts(): Promise<void> {
  const starts: number[] = [];
  for (let round = 0; round < ROUNDS; round += 1) starts.push(await firstPageSeconds());
  console.log(`\nStarting (medians)
  Node alone: ${(await medianSeconds(ROUNDS, () => execFileSync(process.execPath, ['-e', '0']))).toFixed(3)} s
  mapwright --help: ${(await commandSeconds('--help')).toFixed(3)} s
  mapwright inspect on a small file: ${(await commandSeconds('inspect', 'examples/staff.csv')).toFixed(3)} s
  A new server, from its start to its first page: ${median(starts).toFixed(2)} s
  JavaScript for the mapping list, gzipped: ${Math.round(await mappingListKilobytes())} kB`);
}
