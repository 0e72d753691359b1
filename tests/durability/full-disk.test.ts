import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Client, startServer } from '~/bench/server';
import { busyWriter } from '../support/busy-writer';
import { testFolders } from '../support/engine';

const folder = testFolders();

test('on a full disk, work is refused by name, nothing is lost, and all goes on once there is room', async ({
  skip,
}) => {
  const disk = folder();
  skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', disk]).status !== 0,
    'it needs the right to mount a small disk',
  );
  expect(statfsSync(disk).blocks * statfsSync(disk).bsize).toBe(64 * 1024 ** 2);
  let server = await startServer({ dataFolder: join(disk, 'data') });
  onTestFinished(() => server.kill().then(() => void spawnSync('umount', ['-l', disk])));
  let client = await Client.signedInAt(server.setupLink);
  const writer = await busyWriter(client);
  const ballast = join(disk, 'ballast');
  const leave = (bytes) =>
    writeFileSync(ballast, Buffer.alloc(Math.max(statfsSync(disk).bavail * statfsSync(disk).bsize - bytes, 0)));

  const problems = [];
  for (const [room, restarts] of [
    [0, false],
    [40_000, false],
    [300_000, false],
    [900_000, false],
    [0, true],
  ]) {
    await writer.steps.upload(client, 20_000);
    await expect.poll(() => existsSync(join(server.dataFolder, 'reserve'))).toBe(true);
    leave(room);
    for (const step of [
      writer.steps.save,
      (to) => writer.steps.upload(to, 150_000),
      writer.steps.load,
      writer.steps.save,
    ])
      problems.push(
        await step(client).then(
          (result) => result?.failure?.message,
          (error) => error.message,
        ),
      );
    expect((await client.fetch('/api/v1/sources')).status).toBe(200);
    if (restarts) await server.kill('SIGKILL');
    rmSync(ballast);
    if (restarts) {
      server = await startServer({ dataFolder: server.dataFolder });
      client = new Client(server.origin, client.cookie);
    }
    await writer.verify(client);
  }
  expect(problems.filter(Boolean).length).toBeGreaterThan(7);
  expect(problems.filter((problem) => problem && !problem.includes('The disk is full'))).toEqual([]);
});
