import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Client, startServer } from '~/bench/server';
import { inChunks } from '~/engine/model/collections';
import { busyWriter } from '../support/busy-writer';

const ROUNDS = Number(process.env.ROUNDS ?? 20);
/** A data folder lasts this many rounds, so that a long run does not slow as it goes. */
const ROUNDS_EACH = 20;

const rounds = await fc.sample(
  fc.record({
    victim: fc.constantFrom('server', 'server', 'workers', 'all'),
    afterMs: fc.noBias(fc.integer({ min: 0, max: 2_500 })),
  }),
  { numRuns: ROUNDS },
);

const workersOf = ({ pid }) => (String(spawnSync('pgrep', ['-P', `${pid}`]).stdout).match(/\d+/g) ?? []).map(Number);

test.for(inChunks(rounds, ROUNDS_EACH).map((chunk) => ({ chunk })))(
  'kill -9 at random moments of uploads, saves and loads loses nothing (%$)',
  { timeout: 900_000 },
  async ({ chunk }) => {
    let server = await startServer();
    onTestFinished(() => server.stop());
    let client = await Client.signedInAt(server.setupLink);
    const writer = await busyWriter(client);
    let interrupted = 0;
    for (const { victim, afterMs } of chunk) {
      const stop = writer.keepBusy(client);
      await setTimeout(afterMs);
      if (victim !== 'server') spawnSync('kill', ['-9', ...workersOf(server).map(String)]);
      if (victim !== 'workers') await server.kill('SIGKILL');
      interrupted += (await stop()).length;
      if (victim !== 'workers') {
        server = await startServer({ dataFolder: server.dataFolder });
        client = new Client(server.origin, client.cookie);
      }
      await writer.verify(client);
    }
    const { files, revisions, loads } = writer.acknowledged;
    expect([files.length, revisions.size, loads.length, interrupted].every((count) => count > 0)).toBe(true);
  },
);
