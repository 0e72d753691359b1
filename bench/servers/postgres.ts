import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { freePort } from './free-port';

const NOBODY = 65_534;

export interface RunningPostgres {
  login: { host: string; port: number; user: string; password: string; database: string };
  query(text: string): Promise<pg.QueryResult>;
  stop(): Promise<void>;
}

/** A new server on loopback that asks for a password, and offers TLS with a certificate that it signed itself. */
export async function startPostgres(): Promise<RunningPostgres> {
  const programs = execFileSync(process.execPath, ['scripts/postgres.js'], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .at(-1) as string;
  const folder = mkdtempSync(join(tmpdir(), 'mapwright-postgres-'));
  // PostgreSQL will not run as root.
  const as = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (as.uid) chownSync(folder, NOBODY, NOBODY);
  const options = { ...as, cwd: folder, stdio: 'ignore' as const };
  const login = {
    host: '127.0.0.1',
    port: await freePort(),
    user: 'tester',
    password: 'open sesame',
    database: 'postgres',
  };
  writeFileSync(join(folder, 'password'), login.password);
  const run = (program: string, words: string): unknown => execFileSync(program, words.split(' '), options);
  run(join(programs, 'initdb'), '-D data -U tester --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync');
  run('openssl', 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout data/server.key -out data/server.crt');
  const settings = [
    'ssl=on',
    'fsync=off',
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'TimeZone=Asia/Tokyo',
  ];
  const words = ['-D', 'data', '-p', `${login.port}`, ...settings.flatMap((setting) => ['-c', setting])];
  const server = spawn(join(programs, 'postgres'), words, options);

  async function connect(): Promise<pg.Client> {
    const client = new pg.Client(login);
    try {
      await client.connect();
      return client;
    } catch (error) {
      if (server.exitCode !== null) throw error;
      return setTimeout(100).then(connect);
    }
  }
  const client = await connect();
  return {
    login,
    query: (text) => client.query(text),
    async stop() {
      await client.end();
      server.kill('SIGINT');
      await once(server, 'exit');
      rmSync(folder, { recursive: true });
    },
  };
}
