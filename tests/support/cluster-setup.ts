// Starts one PostgreSQL server and one S3 server for all of the cluster's tests.
import { startPostgres } from '~/bench/servers/postgres';
import { startS3 } from '~/bench/servers/s3';

export default async function setup({ provide }) {
  const [s3, postgres] = await Promise.all([startS3(), startPostgres()]);
  provide('cluster', { login: postgres.login, env: s3.env });
  return () => Promise.all([s3.stop(), postgres.stop()]);
}
