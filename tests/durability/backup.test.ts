import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Client, startServer } from '~/bench/server';
import { busyWriter } from '../support/busy-writer';
import { testFolders } from '../support/engine';
import { apiAt, graphOf, mapwright, testServer } from '../support/team';

const { server, admin } = await testServer();
const folder = testFolders();
const file = join(folder(), 'backup.tar');

test('backups taken under load restore to the same graph', async () => {
  const writer = await busyWriter(admin);
  const stop = writer.keepBusy(admin);
  const backups = [];
  for (const name of [file, `${file}.gz`]) {
    const earlier = writer.acknowledged.loads.length;
    await expect.poll(() => writer.acknowledged.loads.length, { timeout: 60_000 }).toBeGreaterThan(earlier + 1);
    backups.push({ name, acknowledged: structuredClone(writer.acknowledged) });
    expect(await mapwright(['backup', name, '--data', server.dataFolder])).toMatchObject({ status: 0 });
  }
  expect(await stop()).toEqual([]);
  await writer.verify(admin);

  for (const { name, acknowledged } of backups) {
    const dataFolder = join(folder(), 'restored');
    expect(await mapwright(['restore', name, '--data', dataFolder])).toMatchObject({ status: 0 });
    const restored = await startServer({ dataFolder });
    onTestFinished(restored.stop);
    const [here, there] = [server, restored].map(({ origin }) => apiAt(origin, { cookie: admin.cookie }));
    const { number } = acknowledged.loads.at(-1).version;
    expect(await graphOf(there, number)).toEqual(await graphOf(here, number));
    await writer.verify(new Client(restored.origin, admin.cookie), acknowledged);
  }
});

test('a backup overwrites nothing, and one that is cut short restores nothing', async () => {
  expect([statSync(file).mode & 0o777, readdirSync(dirname(file)).sort()]).toEqual([
    0o600,
    ['backup.tar', 'backup.tar.gz'],
  ]);
  expect(await mapwright(['backup', file, '--data', server.dataFolder])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('exists already'),
  });
  expect(await mapwright(['restore', file, '--data', folder({ mine: 'x' })])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is not empty'),
  });
  const whole = readFileSync(file);
  for (const length of [100, whole.length >> 1, whole.lastIndexOf('store/')]) {
    const [cut, data] = [join(folder({ 'cut.tar': whole.subarray(0, length) }), 'cut.tar'), folder()];
    expect(await mapwright(['restore', cut, '--data', data])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no whole backup'),
    });
    expect(readdirSync(data)).toEqual(['lock']);
  }
});
