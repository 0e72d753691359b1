// The packed package, installed outside the checkout as a user would.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN, Client, startServer } from '~/bench/server';
import { testFolders } from '../support/engine';

const folder = testFolders();
const [packs, home] = [folder(), folder({ 'package.json': {} })];
const run = (program, words, options) => execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe', ...options });

const tarball = join(packs, run('npm', ['pack', '--silent', '--pack-destination', packs]).trim());
const program = join(home, 'node_modules', '.bin', 'mapwright');

function install() {
  rmSync(join(home, 'node_modules'), { recursive: true, force: true });
  run('npm', ['install', '--no-audit', '--no-fund', tarball], { cwd: home });
}
install();

test('it does the main job in a browser', () => {
  const env = { ...process.env, SERVER_PROGRAM: program };
  expect(run('npx', ['playwright', 'test', '--project', 'main'], { env })).toContain('1 passed');
});

test('its data is in the user’s own folder, and outlives an upgrade', async () => {
  const data = folder();
  const start = async () => {
    const server = await startServer({ program, dataFolder: '', env: { HOME: data, XDG_DATA_HOME: data } });
    onTestFinished(() => server.kill());
    return server;
  };
  const before = await start();
  const admin = await Client.signedInAt(before.setupLink);
  await admin.command('loadSampleCompany');
  await admin.load();
  const staff = await admin.command('browseTable', { name: 'Employee' });
  await before.kill();
  expect(existsSync(join(data, 'mapwright'))).toBe(true);

  install();
  const again = await Client.signedInAt(`${(await start()).origin}/sign-in`, ADMIN);
  expect(staff.total).toBeGreaterThan(10);
  expect((await again.command('browseTable', { name: 'Employee' })).rows).toEqual(staff.rows);
});
