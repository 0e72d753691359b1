// What a request must pass before any route sees it.

import { randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import type { RequestHandler, Response } from 'express';
import helmet from 'helmet';
import { LIMITS } from '../../engine/model/limits';
import type { RefusalKind } from '../../engine/model/refusal';

const FILE_PATHS = ['/api/v1/uploads', '/api/v1/project'];

export const refuse = (response: Response, status: number, kind: RefusalKind, message: string): void =>
  void response.status(status).json({ kind, message });

/** Another site's name, pointed at this server, would make its pages ours in a browser's eyes. An IP address cannot be. */
export const knownHostsOnly =
  (origin: string): RequestHandler =>
  (request, response, next) => {
    const address = `http://${request.get('host')}`;
    const host = URL.canParse(address) ? new URL(address).hostname : '';
    if (host === 'localhost' || host === new URL(origin).hostname || isIP(host.replace(/^\[|\]$/g, ''))) next();
    else
      refuse(
        response,
        403,
        'forbidden',
        'This server does not answer to that name. Whoever runs it can set MAPWRIGHT_URL to the address that people use.',
      );
  };

/** A browser says where a request comes from; one that changes anything, or asks the API, must come from our own pages. */
export const sameOriginOnly =
  (ours: string): RequestHandler =>
  (request, response, next) => {
    const [site, origin] = [request.get('sec-fetch-site'), request.get('origin')];
    const isOurs = site
      ? site === 'same-origin' || site === 'none'
      : !origin || origin === ours || (URL.canParse(origin) && new URL(origin).host === request.get('host'));
    const isPage = ['GET', 'HEAD'].includes(request.method) && !/^\/api\/v1\/(?!openapi\.json$)/.test(request.path);
    if (isOurs || isPage) next();
    else refuse(response, 403, 'forbidden', 'Requests from other sites are refused.');
  };

/** Files stream to disk and have a limit of their own; any other body is read into memory. */
export const boundedBodies: RequestHandler = (request, response, next) => {
  const bytes = request.get('transfer-encoding')
    ? Number.POSITIVE_INFINITY
    : Number(request.get('content-length') ?? 0);
  if (FILE_PATHS.includes(request.path) || bytes <= LIMITS.documentBytes) next();
  else
    refuse(
      response,
      413,
      'too_large',
      `A request must state its length, which is at most ${LIMITS.documentBytes / 1e6} MB.`,
    );
};

export function protectiveHeaders(origin: string): RequestHandler[] {
  const ownOnly = [
    "'self'",
    (_: unknown, response: unknown): string => `'nonce-${(response as Response).locals.nonce}'`,
  ];
  return [
    (_, response, next) => {
      response.locals.nonce = randomBytes(16).toString('base64');
      next();
    },
    helmet({
      strictTransportSecurity: origin.startsWith('https:') && { includeSubDomains: false },
      xFrameOptions: { action: 'deny' },
      // With no referrer at all, a form's own Origin header would read "null".
      referrerPolicy: { policy: 'same-origin' },
      contentSecurityPolicy: {
        useDefaults: false,
        directives: {
          defaultSrc: ["'none'"],
          scriptSrc: ownOnly,
          styleSrc: ownOnly,
          // Mantine places things with style attributes, which can neither run code nor select a page's contents.
          styleSrcAttr: ["'unsafe-inline'"],
          connectSrc: ["'self'"],
          imgSrc: ["'self'", 'data:'],
          fontSrc: ["'self'", 'data:'],
          formAction: ["'self'"],
          baseUri: ["'none'"],
          frameAncestors: ["'none'"],
        },
      },
    }),
  ];
}

/** For a TLS proxy that nobody has told the server of. A client that lies about it only makes its own cookie stricter. */
export const secureCookiesOverTls: RequestHandler = (request, response, next) => {
  if (request.get('x-forwarded-proto')?.startsWith('https')) {
    const append = response.append.bind(response);
    response.append = (name, value) =>
      append(name, /^set-cookie$/i.test(name) && !/; secure/i.test(`${value}`) ? `${value}; Secure` : value);
  }
  next();
};
