import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, test } from 'vitest';
import { clientFor, postgresRefusal } from '~/engine/network/postgres-client';

test('a database without TLS is refused with the setting to change', async () => {
  // "N" is how PostgreSQL declines a request for TLS.
  await using server = createServer((socket) => socket.once('data', () => socket.end('N'))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const client = clientFor(
    { host: '127.0.0.1', port, database: 'graph', user: 'loader', tls: 'verify' },
    { secret: '', allowed: ['127.0.0.1/32'] },
  );
  await expect(client.connect().catch(postgresRefusal)).resolves.toHaveProperty(
    'message',
    expect.stringMatching(/does not offer TLS.*set Encryption to None/),
  );
});
