import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal } from '../../engine/model/refusal';
import { needsSetup } from '../../services/access/setup';
import { openRuntime } from '../../services/runtime/open-runtime';
import { readSettings } from '../../services/runtime/settings';
import { dataFolderOf, PACKAGE_ROOT } from '../places';
import { openLog } from '../web/observe';
import { watchServer, webServer } from '../web/web-server';

/** Docker waits ten seconds before it kills. */
const DRAIN_MS = 8_000;

async function listen(port: number, host: string): Promise<{ server: Server; origin: string }> {
  // No limit on the time for a request, since a large upload on a slow line takes what it takes.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000 }, (_, response) =>
    response.writeHead(503, { 'Retry-After': 1 }).end('Mapwright is starting.'),
  );
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw error.code === 'EADDRINUSE'
      ? new Refusal(`Port ${port} is in use. Stop what is using it, or choose another with --port.`)
      : error;
  });
  const { address, family, port: chosen } = server.address() as AddressInfo;
  const name = ['0.0.0.0', '::'].includes(address) ? 'localhost' : family === 'IPv6' ? `[${address}]` : address;
  return { server, origin: `http://${name}:${chosen}` };
}

/** Takes no more requests, and lets those under way finish. */
async function drain(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  const [idle, patience] = [
    setInterval(() => server.closeIdleConnections(), 50),
    setTimeout(() => server.closeAllConnections(), DRAIN_MS),
  ];
  await closed;
  clearInterval(idle);
  clearTimeout(patience);
}

export interface ServeOptions {
  port: number;
  host: string;
  data?: string;
  jobs?: boolean;
}

/** A worker answers only /healthz and /metrics. */
export async function serve(options: ServeOptions, role: 'server' | 'worker' = 'server'): Promise<void> {
  const [dataFolder, settings, takesJobs] = [dataFolderOf(options), readSettings(process.env), options.jobs !== false];
  if ((role === 'worker' || !takesJobs) && !(settings.databaseUrl && settings.storeUrl))
    throw new Refusal(
      'Separate workers need DATABASE_URL and STORE_URL. Without those, the server does their work itself.',
    );
  const log = openLog(settings.logLevel);
  for (const warning of settings.warnings) log.warn(warning);
  const { server, origin: listening } = await listen(options.port, options.host);
  const origin = settings.publicOrigin ?? listening;
  const runtime = await openRuntime({
    ...settings,
    dataFolder,
    origin,
    log,
    takesJobs,
    packageRoot: PACKAGE_ROOT,
  }).catch((error) => {
    server.close();
    throw error;
  });
  const app = role === 'worker' ? watchServer(runtime, settings) : await webServer(runtime, settings);
  server.removeAllListeners('request').on('request', app);

  let stopping: Promise<never> | undefined;
  const stop = (): unknown =>
    (stopping ??= drain(server)
      .then(runtime.close)
      .then(() => {
        log.info('Stopped');
        process.exit(0);
      }));
  process.once('SIGINT', stop).once('SIGTERM', stop);

  log.info({ dataFolder, listening }, 'Started');
  const setup =
    role === 'server' && (await needsSetup(runtime))
      ? `\nCreate the first administrator with this one-time link:\n\n  ${origin}/setup/${runtime.setupToken}\n`
      : '';
  console.log(
    `${role === 'worker' ? 'A worker' : 'Mapwright'} is running at ${listening}, with its ${settings.storeUrl ? 'cache' : 'data'} in ${dataFolder}${setup}`,
  );
}
