// The entry of the server's build, which cli/web mounts behind its guards.
import * as build from 'virtual:react-router/server-build';
import { createRequestHandler, type RequestHandler } from '@react-router/express';
import type { Request, Response } from 'express';
import { RouterContextProvider } from 'react-router';
import { VISIT, type Visit } from './visit.server';

export const { routes } = build;

export const handlerFor = (visitOf: (request: Request, response: Response) => Visit): RequestHandler =>
  createRequestHandler({
    build,
    mode: 'production',
    getLoadContext: (request, response) => new RouterContextProvider(new Map([[VISIT, visitOf(request, response)]])),
  });
