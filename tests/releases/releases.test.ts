// Each release leaves a data folder here, which every later one must open. Never write one again: add a migration.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extract } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN, Client, startServer } from '~/bench/server';
import { version } from '~/package.json';
import { secretIn } from '~/services/runtime/data-folder';
import { openDatabase } from '~/services/runtime/database';
import { readSecret } from '~/services/secrets';
import { contentsOf } from '../support/contents';
import { testFolders } from '../support/engine';
import { fillWithHistory } from '../support/full-workspace';
import { apiAt, colleagueOf, graphOf, mapwright, tokenOf } from '../support/team';

const HERE = 'tests/releases';
const MODEL_KEY = 'a-stored-key';
const folder = testFolders();

test.runIf(process.env.WRITE_RELEASE)('writes this release’s data folder', async () => {
  const server = await startServer();
  onTestFinished(server.stop);
  const admin = await Client.signedInAt(server.setupLink);
  await fillWithHistory(admin);
  await colleagueOf(admin, 'Colleague');
  await tokenOf(admin);
  await admin.command('saveSchedule', { category: null, cron: '0 2 29 2 *', timeZone: 'UTC' });
  await admin.command('ask', {
    conversationId: (await admin.command('conversation')).id,
    state: { page: 'mappings' },
    message: { text: 'Delete the awards mapping' },
  });
  await admin.command('saveModel', { baseUrl: 'https://model.example.org/v1', apiKey: MODEL_KEY, model: 'model' });
  expect(await mapwright(['backup', `${HERE}/${version}.tar.gz`, '--data', server.dataFolder])).toMatchObject({
    status: 0,
  });
  writeFileSync(`${HERE}/${version}.json`, JSON.stringify(await contentsOf(admin)));
});

test.for([...new Set([version, ...readdirSync(HERE).flatMap((name) => /^(.*)\.tar\.gz$/.exec(name)?.[1] ?? [])])])(
  'the data folder of %s opens whole, and loads',
  async (release) => {
    const dataFolder = folder();
    await extract({ file: `${HERE}/${release}.tar.gz`, cwd: dataFolder });
    const server = await startServer({ dataFolder });
    onTestFinished(server.stop);
    const admin = await Client.signedInAt(`${server.origin}/sign-in`, ADMIN);
    const stored = JSON.parse(readFileSync(`${HERE}/${release}.json`, 'utf8'));
    expect(await contentsOf(admin)).toMatchObject(stored);

    // From the files, with none of the tables that the old release made from them.
    const project = await admin.fetch('/api/v1/project?withData=true');
    await admin.command('createWorkspace', { name: 'Rebuilt' });
    const [api, zip] = [apiAt(server.origin, { cookie: admin.cookie }), Buffer.from(await project.arrayBuffer())];
    await api('POST', `/project?digest=${(await api('POST', '/project', zip)).body.digest}`, zip);
    await admin.load();
    expect(await graphOf(api)).toEqual(stored.graphs[1]);

    await server.kill();
    const db = await openDatabase(dataFolder, process.cwd());
    onTestFinished(() => db.$disconnect());
    const { modelKey } = await db.workspace.findFirst({ where: { name: 'Main' } });
    expect(await readSecret(await secretIn(dataFolder), modelKey)).toBe(MODEL_KEY);
  },
);
