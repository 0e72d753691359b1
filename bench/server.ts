// Starts the built server on a folder of its own and talks to it as a browser would. Tests use this too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { UNSAFE_decodeViaTurboStream as decodeViaTurboStream } from 'react-router';
import { sideBySide } from '../engine/model/side-by-side';

export const ADMIN = { name: 'Admin', email: 'admin@example.com', password: 'a long enough password' };

export interface RunningServer {
  origin: string;
  setupLink?: string;
  dataFolder: string;
  pid: number;
  log(): string;
  /** Ends the process and keeps its data. */
  kill(signal?: NodeJS.Signals): Promise<void>;
  /** Ends the process and removes its data. */
  stop(): Promise<void>;
}

/** An empty `dataFolder` leaves the choice to the server. */
export async function startServer(
  options: { program?: string; dataFolder?: string; args?: string[]; env?: Record<string, string> } = {},
): Promise<RunningServer> {
  const dataFolder = options.dataFolder ?? (await mkdtemp(join(tmpdir(), 'mapwright-server-')));
  const { program = 'bin/mapwright.js', args = ['serve'] } = options;
  const env = {
    ...process.env,
    DATABASE_URL: '',
    STORE_URL: '',
    TRINO_URL: '',
    OPENAI_API_KEY: '',
    OPENAI_BASE_URL: '',
    MAPWRIGHT_ALLOW_ADDRESSES: '127.0.0.1',
    NODE_ENV: 'production' as const,
    ...options.env,
  };
  const child = spawn(
    process.execPath,
    [program, ...args, '--port', '0', ...(dataFolder ? ['--data', dataFolder] : [])],
    { env },
  );
  // A benchmark whose check fails must not leave its server behind.
  const end = (): unknown => child.kill();
  process.once('exit', end);
  child.once('exit', () => process.off('exit', end));
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const printed = await new Promise<string>((resolve, reject) => {
    child.stdout.once('data', (chunk) => resolve(String(chunk)));
    child.once('close', () => reject(new Error(log)));
  });
  const [origin = '', setupLink] = printed.match(/https?:[^\s,]+/g) ?? [];
  const kill = async (signal: NodeJS.Signals = 'SIGTERM'): Promise<void> => {
    if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
  };
  const stop = (): Promise<void> => kill().then(() => rm(dataFolder, { recursive: true, force: true }));
  return { origin, setupLink, dataFolder, pid: child.pid as number, log: () => log, kill, stop };
}

/** Where the router asks for a page's data: that of one route, or of all that make up the page. */
export function dataAddress(page: string, routeId?: string): string {
  const { pathname, searchParams } = new URL(page, 'http://localhost');
  if (routeId) searchParams.set('_routes', routeId);
  return `${pathname}${pathname.endsWith('/') ? '_' : ''}.data?${searchParams}`;
}

export const decodeData = async ({ body }: Response): Promise<unknown> =>
  body && (await decodeViaTurboStream(body, globalThis)).value;

export class Client {
  constructor(
    readonly origin: string,
    readonly cookie = '',
  ) {}

  /** Submits a form that signs someone in. */
  static async signedInAt(link: string, account: Record<string, string> = ADMIN): Promise<Client> {
    const response = await fetch(link, { method: 'POST', body: new URLSearchParams(account), redirect: 'manual' });
    const [cookie] = response.headers.getSetCookie();
    if (!cookie) throw new Error(`${link} did not sign anyone in (status ${response.status})`);
    return new Client(new URL(link).origin, cookie.split(';')[0]);
  }

  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    return fetch(this.origin + path, {
      redirect: 'manual',
      ...init,
      headers: { cookie: this.cookie, ...init.headers },
    });
  }

  async post(path: string, body: BodyInit): Promise<string> {
    const response = await this.fetch(path, { method: 'POST', body });
    const text = await response.text();
    if (!response.ok) throw new Error(`${response.status} ${text}`);
    return text;
  }

  async command<Result>(name: string, input: object = {}): Promise<Result> {
    return JSON.parse(await this.post(`/commands/${name}`, JSON.stringify(input))).result;
  }

  async upload(name: string, content: BodyInit): Promise<{ id: string }> {
    return JSON.parse(await this.post(`/api/v1/uploads?${new URLSearchParams({ name })}`, content));
  }

  /** Six at a time, as a browser sends them. */
  uploadAll(paths: readonly string[]): Promise<{ id: string }[]> {
    return sideBySide(paths, 6, async (path) => this.upload(basename(path), await readFile(path)));
  }

  /** What a page's loader gives. `route` is the route's file name under the console. */
  async data<Data>(path: string, route: string): Promise<Data> {
    const id = `routes/_console.${route}`;
    const response = await this.fetch(dataAddress(path, id));
    if (response.status !== 200) throw new Error(`${path} answered with status ${response.status}`);
    return ((await decodeData(response)) as Record<typeof id, { data: Data }>)[id]?.data as Data;
  }

  /** Starts a load and waits for it to end. */
  async load<Load extends { state: string }>(): Promise<Load> {
    const id = await this.command<string>('startLoad');
    for (;;) {
      const load = await this.data<Load>(`/loads/${id}`, 'loads.$id');
      if (!['queued', 'running'].includes(load.state)) return load;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
