// The log of requests, and Prometheus metrics. Neither holds a query, a header or a body.

import type { RequestHandler } from 'express';
import pino, { type Logger } from 'pino';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { unfinishedJobs } from '../../services/runtime/health';
import type { Runtime } from '../../services/runtime/runtime';
import { hashToken } from '../../services/secrets';
import { refuse } from './guards';

/** One JSON object a line, on standard error. Of an error only this much: libraries hang whole requests on theirs. */
export function openLog(level: string): Logger {
  const err = ({ name, message, stack, cause }: Error): object => ({
    type: name,
    message,
    stack,
    cause: (cause as Error | undefined)?.message,
  });
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err },
    },
    process.stderr,
  );
}

const AREAS = ['api', 'mcp', 'chat', 'commands', 'assets', 'healthz', 'metrics'];
const UNLOGGED = ['assets', 'healthz', 'metrics'];

/** A link's token is a secret. */
const withoutToken = (path: string): string =>
  path.replace(/[\w-]{32,}/g, (part) => (/^[\da-f-]{36}$/.test(part) ? part : '…'));

export function observe(
  runtime: Runtime,
  metricsToken?: string,
): { recording: RequestHandler; metrics: RequestHandler } {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const requests = new Histogram({
    name: 'mapwright_request_seconds',
    help: 'Time to answer a request',
    labelNames: ['area', 'status'],
    registers,
  });
  const jobs = new Histogram({
    name: 'mapwright_job_seconds',
    help: 'Time that ended jobs ran for',
    labelNames: ['kind', 'state'],
    buckets: [0.5, 2, 10, 60, 300, 1_800],
    registers,
  });
  const unfinished = new Gauge({
    name: 'mapwright_jobs',
    help: 'Jobs that are queued or running',
    labelNames: ['kind', 'state'],
    registers,
  });
  runtime.jobs.onEnded(({ seconds, ...labels }) => jobs.observe(labels, seconds));
  return {
    recording({ method, path }, response, next) {
      const stop = requests.startTimer();
      response.once('close', () => {
        const [area, status] = [AREAS.find((name) => name === path.split('/')[1]) ?? 'pages', response.statusCode];
        const ms = Math.round(1000 * stop({ area, status }));
        if (!UNLOGGED.includes(area))
          runtime.log.info({ method, path: withoutToken(path), status, ms }, 'A request ended');
      });
      next();
    },
    metrics(request, response, next) {
      if (!metricsToken || hashToken(request.get('authorization') ?? '') !== hashToken(`Bearer ${metricsToken}`))
        return refuse(
          response,
          401,
          'signed_out',
          'Send the server’s MAPWRIGHT_METRICS_TOKEN as “Authorization: Bearer TOKEN”.',
        );
      unfinishedJobs(runtime)
        .then(async (groups) => {
          unfinished.reset();
          for (const { count, ...labels } of groups) unfinished.set(labels, count);
          response.type(registry.contentType).send(await registry.metrics());
        })
        .catch(next);
    },
  };
}
