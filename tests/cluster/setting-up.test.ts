import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN, Client, startServer } from '~/bench/server';
import { newCluster, newDatabase } from '../support/cluster';
import { contentsOf } from '../support/contents';
import { testFolders } from '../support/engine';
import { mapwright } from '../support/team';

const folder = testFolders();
const serve = (env, command = 'serve') => mapwright([command, '--port', '0', '--data', folder()], env);

test('PostgreSQL’s migrations make the schema', async () => {
  expect(String(execFileSync(process.execPath, ['scripts/schema-diff.js', await newDatabase()]))).toBe('');
});

test('a set-up that could not work is refused at the start, by its cause', async () => {
  const env = await newCluster();
  const alone = await startServer({ env: { DATABASE_URL: env.DATABASE_URL } });
  onTestFinished(alone.stop);
  const answers = [
    await serve({ DATABASE_URL: env.DATABASE_URL }),
    await serve({ DATABASE_URL: env.DATABASE_URL }, 'worker'),
    await serve({ ...env, MAPWRIGHT_SECRET: '' }),
    await serve({ ...env, AWS_SECRET_ACCESS_KEY: 'wrong' }),
    await serve({ ...env, DATABASE_URL: env.DATABASE_URL.replace('sesame', 'wrong') }),
  ];
  const causes = [
    /^Another Mapwright server/,
    /need DATABASE_URL and STORE_URL/,
    /same MAPWRIGHT_SECRET/,
    /^The bucket tests cannot be used/m,
    /DATABASE_URL cannot be used: password/,
  ];
  expect(answers).toMatchObject(causes.map((cause) => ({ status: 1, stderr: expect.stringMatching(cause) })));
});

test('an embedded installation moves whole, and goes on', async () => {
  const [data, env] = [folder(), await newCluster()];
  await extract({ file: 'tests/releases/0.1.0.tar.gz', cwd: data });
  expect(await mapwright(['move', '--data', data], env)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Set MAPWRIGHT_SECRET to the contents'),
  });
  env.MAPWRIGHT_SECRET = readFileSync(join(data, 'secret'), 'utf8');
  expect(await mapwright(['move', '--data', data], env)).toMatchObject({ status: 0 });
  expect(await mapwright(['move', '--data', data], env)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('has workspaces already'),
  });

  expect((await mapwright(['serve', '--port', '0', '--data', data], env)).stderr).toContain('would hide');

  const server = await startServer({ env });
  onTestFinished(server.stop);
  const admin = await Client.signedInAt(`${server.origin}/sign-in`, ADMIN);
  expect(await contentsOf(admin)).toMatchObject(JSON.parse(readFileSync('tests/releases/0.1.0.json', 'utf8')));
  await admin.command('ask', {
    conversationId: (await admin.command('conversation')).id,
    state: { page: 'home' },
    message: { text: 'What can\0 you do?' },
  });
  expect((await admin.load()).state).toBe('done');
});
