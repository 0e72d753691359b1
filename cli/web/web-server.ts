import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import compression from 'compression';
import express, { type Express, type Request, type RequestHandler, type Response } from 'express';
import ipaddr from 'ipaddr.js';
import { isHealthy } from '../../services/runtime/health';
import type { Runtime } from '../../services/runtime/runtime';
import type { Settings } from '../../services/runtime/settings';
import { boundedBodies, knownHostsOnly, protectiveHeaders, sameOriginOnly, secureCookiesOverTls } from './guards';
import { observe } from './observe';

/** What app/server/index.server.ts exports. */
interface WebBuild {
  handlerFor(
    visitOf: (request: Request, response: Response) => { runtime: Runtime; nonce: string; address: string },
  ): RequestHandler;
}

/** Whoever has one IPv6 address has its whole network. */
function clientOf(ip = ''): string {
  const address = ipaddr.isValid(ip) ? ipaddr.process(ip) : undefined;
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join() : `${address}`;
}

/** What monitoring asks of any process, under any name. */
export function watchServer(runtime: Runtime, { metricsToken }: Settings): Express {
  const { recording, metrics } = observe(runtime, metricsToken);
  return express()
    .disable('x-powered-by')
    .use(recording)
    .get('/metrics', metrics)
    .get('/healthz', async (_, response) => {
      const isUp = await isHealthy(runtime);
      response
        .status(isUp ? 200 : 503)
        .set('Cache-Control', 'no-store')
        .json({ status: isUp ? 'ok' : 'no database' });
    });
}

export async function webServer(runtime: Runtime, settings: Settings): Promise<Express> {
  const built = join(runtime.packageRoot, 'build', 'web');
  const app = watchServer(runtime, settings).set('trust proxy', settings.proxies);
  app.use(
    protectiveHeaders(runtime.origin),
    knownHostsOnly(runtime.origin),
    sameOriginOnly(runtime.origin),
    boundedBodies,
    secureCookiesOverTls,
  );
  app.use(
    compression({ filter: (request, response) => request.path !== '/chat' && compression.filter(request, response) }),
  );
  app.use('/assets', express.static(join(built, 'client', 'assets'), { immutable: true, maxAge: '1y' }));
  app.use(express.static(join(built, 'client')));
  app.use((_, response, next) => {
    response.set('Cache-Control', 'no-store');
    next();
  });
  const { handlerFor }: WebBuild = await import(pathToFileURL(join(built, 'server', 'index.js')).href);
  return app.use(
    handlerFor((request, response) => ({ runtime, nonce: response.locals.nonce, address: clientOf(request.ip) })),
  );
}
