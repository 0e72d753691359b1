import { description, version } from '~/package.json';

const succeeds = (summary: string): object => ({ get: { summary, responses: { 200: { description: summary } } } });

/** The console's own endpoints are not part of the public contract, so they are not listed. */
export const loader = (): Response =>
  Response.json({
    openapi: '3.1.0',
    info: { title: 'Mapwright', description, version },
    paths: { '/healthz': succeeds('The server is up'), '/api/v1/openapi.json': succeeds('This document') },
  });
