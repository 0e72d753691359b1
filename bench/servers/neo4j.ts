// A Neo4j server on loopback, from the jars that scripts/neo4j.js fetches.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import neo4j from 'neo4j-driver-lite';
import { freePort } from './free-port';

const JAVA = [
  '-cp',
  resolve('node_modules', '.cache', 'neo4j', 'lib', '*'),
  '-Xmx1500m',
  '-XX:+UseParallelGC',
  '-Dfile.encoding=UTF-8',
];

export interface RunningNeo4j {
  login: { host: string; port: number; user: string; password: string; database: string };
  query(cypher: string): Promise<Record<string, unknown>[]>;
  stop(): Promise<void>;
}

/** It asks for a password, and offers TLS with a certificate that it signed itself. `imports` is a folder of import files to start with. */
export async function startNeo4j({ imports }: { imports?: string } = {}): Promise<RunningNeo4j> {
  execFileSync(process.execPath, ['scripts/neo4j.js'], { stdio: 'inherit' });
  const home = mkdtempSync(join(tmpdir(), 'mapwright-neo4j-'));
  const login = {
    host: '127.0.0.1',
    port: await freePort(),
    user: 'neo4j',
    password: 'open sesame',
    database: 'neo4j',
  };
  const [conf, keys] = [join(home, 'conf'), join(home, 'certificates', 'bolt')];
  for (const folder of [conf, keys]) mkdirSync(folder, { recursive: true });
  execFileSync(
    'openssl',
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout private.key -out public.crt'.split(' '),
    { cwd: keys, stdio: 'ignore' },
  );
  const settings = [
    `server.bolt.listen_address=${login.host}:${login.port}`,
    'server.bolt.tls_level=OPTIONAL',
    'dbms.ssl.policy.bolt.enabled=true',
    'dbms.ssl.policy.bolt.client_auth=NONE',
    'server.http.enabled=false',
    'dbms.usage_report.enabled=false',
    'server.memory.pagecache.size=1g',
    'db.tx_log.preallocate=false',
  ];
  writeFileSync(join(conf, 'neo4j.conf'), settings.join('\n'));
  const env = { ...process.env, NEO4J_HOME: home, NEO4J_CONF: conf };
  const admin = (words: string[], cwd = home): Promise<unknown> =>
    promisify(execFile)('java', [...JAVA, 'org.neo4j.cli.AdminTool', ...words], { env, cwd });
  await admin(['dbms', 'set-initial-password', login.password]);
  if (imports) await admin(['database', 'import', 'full', '@import.args'], imports);

  const server = spawn(
    'java',
    [...JAVA, 'org.neo4j.server.CommunityEntryPoint', `--home-dir=${home}`, `--config-dir=${conf}`],
    { stdio: 'ignore' },
  );
  const end = (): unknown => server.kill('SIGKILL');
  process.once('exit', end);
  const driver = neo4j.driver(`bolt://${login.host}:${login.port}`, neo4j.auth.basic(login.user, login.password), {
    disableLosslessIntegers: true,
  });
  const answered = (): Promise<unknown> =>
    driver
      .getServerInfo({ database: login.database })
      .catch((error) => (server.exitCode === null ? setTimeout(300).then(answered) : Promise.reject(error)));
  await answered();
  return {
    login,
    query: async (cypher) => (await driver.executeQuery(cypher)).records.map((record) => record.toObject()),
    async stop() {
      await driver.close();
      end();
      await once(server, 'exit');
      rmSync(home, { recursive: true });
    },
  };
}
