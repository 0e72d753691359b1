import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createRequestHandler } from '@remix-run/express';
import compression from 'compression';
import express, { type Express, type RequestHandler, type Response } from 'express';
import { rateLimit } from 'express-rate-limit';
import helmet from 'helmet';
import { LIMITS } from '../engine/model/limits';
import type { Runtime } from '../services/runtime/runtime';

const UPLOAD_PATH = '/uploads';

/** A browser says where a request comes from; one that changes anything must come from our own pages. */
const sameOriginOnly: RequestHandler = (request, response, next) => {
  const [site, origin] = [request.get('sec-fetch-site'), request.get('origin')];
  const isOurs = site
    ? site === 'same-origin'
    : !origin || (URL.canParse(origin) && new URL(origin).host === request.get('host'));
  if (isOurs || ['GET', 'HEAD'].includes(request.method)) next();
  else response.status(403).json({ message: 'Requests from other sites are refused.' });
};

/** Uploads stream to disk and have a limit of their own; any other body is read into memory. */
const boundedBodies: RequestHandler = (request, response, next) => {
  const bytes = request.get('transfer-encoding')
    ? Number.POSITIVE_INFINITY
    : Number(request.get('content-length') ?? 0);
  if (request.path === UPLOAD_PATH || bytes <= LIMITS.documentBytes) next();
  else
    response
      .status(413)
      .json({ message: `A request must state its length, which is at most ${LIMITS.documentBytes / 1e6} MB.` });
};

const nonceOf = (_: IncomingMessage, response: ServerResponse): string =>
  `'nonce-${(response as Response).locals.nonce}'`;

export async function webServer(runtime: Runtime): Promise<Express> {
  const built = join(runtime.packageRoot, 'build', 'web');
  const app = express();
  app.use((_, response, next) => {
    response.locals.nonce = randomBytes(16).toString('base64');
    next();
  });
  app.use(
    helmet({
      strictTransportSecurity: false,
      // With no referrer at all, a form's own Origin header would read "null".
      referrerPolicy: { policy: 'same-origin' },
      contentSecurityPolicy: {
        directives: {
          scriptSrc: ["'self'", nonceOf],
          styleSrc: ["'self'", "'unsafe-inline'"],
          fontSrc: ["'self'", 'data:'],
          upgradeInsecureRequests: null,
        },
      },
    }),
  );
  app.use(sameOriginOnly, boundedBodies);
  app.post(
    '/sign-in',
    rateLimit({
      windowMs: 60_000,
      limit: 30,
      validate: false,
      message: 'Too many attempts to sign in. Wait a minute, then try again.',
    }),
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
  app.all(
    '*',
    createRequestHandler({
      build: await import(pathToFileURL(join(built, 'server', 'index.js')).href),
      mode: 'production',
      getLoadContext: (_, response) => ({ runtime, nonce: response.locals.nonce }),
    }),
  );
  return app;
}
