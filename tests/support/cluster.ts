import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { inject } from 'vitest';

/** The address of an empty PostgreSQL database, or undefined outside the cluster's tests. */
export async function newDatabase() {
  const { login } = inject('cluster') ?? {};
  if (!login) return undefined;
  const [name, client] = [`test_${randomUUID().replaceAll('-', '')}`, new pg.Client(login)];
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  return `postgres://${login.user}:${encodeURIComponent(login.password)}@${login.host}:${login.port}/${name}`;
}

/** The settings of an empty installation on PostgreSQL and S3. */
export const newCluster = async () => ({
  ...inject('cluster').env,
  DATABASE_URL: await newDatabase(),
  STORE_URL: `s3://tests/${randomUUID()}`,
  MAPWRIGHT_SECRET: 's'.repeat(32),
});
