// A built server, and the people and programs that use it.

import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { unzipSync } from 'fflate';
import { afterAll } from 'vitest';
import { ADMIN, Client, startServer } from '~/bench/server';
import { ALL_GRANTS } from '~/engine/model/grants';

export const NONE = { ontology: 'none', sources: 'none', data: 'none' };
export const ADMINISTRATOR = { isAdmin: true, grants: ALL_GRANTS };

export async function testServer(options?) {
  const server = await startServer(options);
  afterAll(() => server.stop());
  return { server, admin: await Client.signedInAt(server.setupLink.replace(/^.*?(?=\/setup)/, server.origin)) };
}

/** Calls the REST API with these headers. The answer's `body` is parsed if it is JSON. */
export const apiAt =
  (origin, headers = {}) =>
  async (method, path, body?) => {
    const isJson = body !== undefined && typeof body !== 'string' && !ArrayBuffer.isView(body);
    const response = await fetch(`${origin}/api/v1${path}`, {
      method,
      headers,
      body: isJson ? JSON.stringify(body) : body,
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isParsed = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      bytes,
      body: isParsed ? JSON.parse(String(bytes)) : String(bytes),
    };
  };

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

export const tokenOf = (client, more = {}) =>
  client.command('createToken', { name: 'Test', kind: 'api', days: 1, ...ADMINISTRATOR, ...more });

export async function colleagueOf(admin, name, role = ADMINISTRATOR) {
  const account = { ...ADMIN, name, email: `${randomUUID()}@example.com` };
  const client = await Client.signedInAt(
    `${admin.origin}/join/${await admin.command('invite', { email: account.email, ...role })}`,
    account,
  );
  return Object.assign(client, { account, userId: (await client.command('me')).userId });
}

/** Runs the command without blocking this process, which may be serving something to it. */
export const mapwright = (args, env = {}) =>
  new Promise((done) => {
    execFile(
      process.execPath,
      ['bin/mapwright.js', ...args],
      { env: { ...process.env, ...env } },
      (error, stdout, stderr) => done({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

/** Every row of the current version, with its history, by file. */
export async function graphOf(api, version?) {
  const files = unzipSync(
    (await api('GET', `/graph/export?format=jsonl${version ? `&version=${version}` : ''}`)).bytes,
  );
  return linesByFile((name) => Buffer.from(files[name]));
}

export const linesByFile = (read) =>
  Object.fromEntries(
    ['nodes', 'edges', 'events', 'rejects'].map((name) => [
      name,
      String(read(`${name}.jsonl`))
        .split('\n')
        .filter(Boolean)
        .sort(),
    ]),
  );
