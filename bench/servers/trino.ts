import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { condaFolder } from './conda';
import { freePort } from './free-port';
import type { S3Settings } from './s3';

export interface RunningTrino {
  /** As `TRINO_URL` takes it. */
  url: string;
  pid: number;
  /** Kills the process. */
  stop(): Promise<void>;
}

export interface NodeOptions {
  name: string;
  s3: S3Settings;
  /** The coordinator's address, for a worker. */
  joins?: string;
  /** For a coordinator: whether it takes a share of the work. */
  works?: boolean;
  /** Compiles less thoroughly and splits tasks less, which suits many small queries on few cores. */
  isBrief?: boolean;
}

const asProperties = (settings: Record<string, unknown>): string =>
  Object.entries(settings)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');

/** One Trino node on loopback, with a Hive catalog over the S3 server. */
export async function startTrino({ name, s3, joins, works = true, isBrief }: NodeOptions): Promise<RunningTrino> {
  const prefix = condaFolder('trino-server');
  const home = join(prefix, 'opt', 'trino-server');
  const folder = mkdtempSync(join(tmpdir(), 'mapwright-trino-'));
  const origin = `http://127.0.0.1:${await freePort()}`;
  for (const part of ['etc/catalog', 'plugin']) mkdirSync(join(folder, part), { recursive: true });
  symlinkSync(join(home, 'plugin', 'hive'), join(folder, 'plugin', 'hive'));
  const config = {
    coordinator: !joins,
    ...(!joins && { 'node-scheduler.include-coordinator': works }),
    'node.id': name,
    'node.environment': 'test',
    'node.internal-address': '127.0.0.1',
    'node.bind-ip': '127.0.0.1',
    'http-server.http.port': new URL(origin).port,
    'http-server.log.enabled': false,
    'discovery.uri': joins ? new URL(joins).origin : origin,
    'query.remote-task.max-error-duration': '10s',
    ...(isBrief && {
      'task.concurrency': 1,
      'task.max-writer-count': 1,
      'scale-writers': false,
      'task.scale-writers.enabled': false,
    }),
  };
  const catalog = {
    'connector.name': 'hive',
    'hive.metastore': 'file',
    'hive.metastore.catalog.dir': `file://${folder}/metastore`,
    'hive.non-managed-table-writes-enabled': true,
    'hive.security': 'allow-all',
    'hive.s3.endpoint': s3.AWS_ENDPOINT_URL,
    'hive.s3.path-style-access': true,
    'hive.s3.aws-access-key': s3.AWS_ACCESS_KEY_ID,
    'hive.s3.aws-secret-key': s3.AWS_SECRET_ACCESS_KEY,
  };
  writeFileSync(join(folder, 'etc', 'config.properties'), asProperties(config));
  writeFileSync(join(folder, 'etc', 'catalog', 'hive.properties'), asProperties(catalog));
  const flags = [
    ...['-Xmx4G', '-Djdk.attach.allowAttachSelf=true', '-Dconfig=etc/config.properties'],
    ...(isBrief ? ['-XX:TieredStopAtLevel=1', '-XX:ReservedCodeCacheSize=400M', '-XX:+UseParallelGC'] : []),
  ];
  const log = join(folder, 'log');
  const output = openSync(log, 'a');
  const server = spawn(
    join(prefix, 'bin', 'java'),
    [...flags, '-cp', join(home, 'lib', '*'), 'io.trino.server.TrinoServer'],
    { cwd: folder, stdio: ['ignore', output, output] },
  );
  const ended = once(server, 'exit');
  while (!readFileSync(log, 'utf8').includes('SERVER STARTED')) {
    if (server.exitCode !== null) throw new Error(`Trino did not start.\n${readFileSync(log, 'utf8').slice(-4_000)}`);
    await setTimeout(200);
  }
  return {
    url: `${origin}/hive`,
    pid: server.pid as number,
    async stop() {
      server.kill('SIGKILL');
      await ended;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
