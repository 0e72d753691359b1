// A server's API, for the commands that act on its workspace.

import { createWriteStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import got, { type OptionsOfTextResponseBody, RequestError, type Response } from 'got';
import { Refusal } from '../engine/model/refusal';

export class Remote {
  private readonly client: typeof got;

  /** The token comes only from the environment, since arguments show in the list of processes. */
  constructor(readonly origin: string) {
    const token = process.env.MAPWRIGHT_TOKEN?.trim();
    if (!token) throw new Refusal('Set MAPWRIGHT_TOKEN to an API token. The console’s Account page makes one.');
    if (!URL.canParse(origin) || !/^https?:/.test(origin)) throw new Refusal(`${origin} is no http or https address.`);
    this.client = got.extend({
      prefixUrl: new URL('/api/v1', origin),
      headers: { authorization: `Bearer ${token}` },
      followRedirect: false,
      // Only a GET is tried again, and these outlast a restart of the server.
      retry: { limit: 5, methods: ['GET'] },
    });
  }

  async call<Result>(path: string, options: OptionsOfTextResponseBody = {}): Promise<Result> {
    const response = await this.client(path, options).catch((error) => this.refuse(error));
    if (response.statusCode >= 300) throw this.refusalIn(response);
    return JSON.parse(response.body || 'null');
  }

  sendFile<Result>(path: string, body: Readable, searchParams: Record<string, string | undefined>): Promise<Result> {
    return this.call(path, { method: 'POST', body, searchParams });
  }

  async download(path: string, searchParams: Record<string, string | boolean>, file: string): Promise<void> {
    await pipeline(this.client.stream(path, { searchParams }), createWriteStream(file)).catch((error) =>
      this.refuse(error),
    );
  }

  private refusalIn({
    statusCode,
    body,
    headers,
  }: Pick<Response, 'statusCode' | 'headers'> & { body?: unknown }): Refusal {
    const message = headers['content-type']?.startsWith('application/json') && body && JSON.parse(`${body}`).message;
    return new Refusal(message || `${this.origin} answered with status ${statusCode}. Is that Mapwright’s address?`);
  }

  private refuse(error: Error): never {
    if (!(error instanceof RequestError)) throw error;
    throw error.response && error.response.statusCode >= 300
      ? this.refusalIn(error.response)
      : new Refusal(`${this.origin} cannot be reached: ${error.message}`);
  }
}
