import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';
import { pino } from 'pino';
import { modelFromEnvironment } from '../../copilot/brain';
import { Refusal } from '../../engine/model/refusal';
import { ALLOW_SETTING, parseAllowed } from '../../engine/network/addresses';
import { openRuntime } from '../../services/runtime/open-runtime';
import { webServer } from '../web-server';

/** The bundle's chunks are in `build/cli`. */
const PACKAGE_ROOT = fileURLToPath(new URL('../..', import.meta.url));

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

export async function serve(options: { port: number; host: string; data?: string }): Promise<void> {
  const dataFolder = resolve(options.data ?? envPaths('mapwright', { suffix: '' }).data);
  const allowedAddresses = parseAllowed(process.env[ALLOW_SETTING]);
  const { server, origin } = await listen(options.port, options.host);
  const log = pino({ base: undefined }, process.stderr);
  const runtime = await openRuntime({
    dataFolder,
    origin,
    allowedAddresses,
    log,
    packageRoot: PACKAGE_ROOT,
    defaultModel: modelFromEnvironment(process.env),
  }).catch((error) => {
    server.close();
    throw error;
  });
  const app = await webServer(runtime);
  server.removeAllListeners('request').on('request', app);

  const stop = async (): Promise<void> => {
    server.close().closeAllConnections();
    await runtime.close();
    process.exit(0);
  };
  process.once('SIGINT', stop).once('SIGTERM', stop);
  console.error(`Data is stored in ${dataFolder}`);
  const setup = runtime.setupToken
    ? `\nCreate the first administrator with this one-time link:\n\n  ${origin}/setup/${runtime.setupToken}\n`
    : '';
  console.log(`Mapwright is running at ${origin}${setup}`);
}
