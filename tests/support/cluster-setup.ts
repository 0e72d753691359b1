// Starts one PostgreSQL server and one S3 server for all of the cluster's tests.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { freePort } from '~/bench/servers/free-port';
import { startPostgres } from '~/bench/servers/postgres';

async function startS3() {
  const folder = mkdtempSync(join(tmpdir(), 'mapwright-s3-'));
  const [accessKeyId, secretAccessKey] = ['tester', 'open-sesame'];
  const identities = [
    {
      name: 'tester',
      credentials: [{ accessKey: accessKeyId, secretKey: secretAccessKey }],
      actions: ['Admin', 'Read', 'Write', 'List'],
    },
  ];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
  const ports = {};
  for (const part of ['master', 'volume', 'filer', 's3'])
    for (const flag of [`${part}.port`, `${part}.port.grpc`]) ports[flag] = await freePort();
  const words =
    'server -s3 -s3.config=s3.json -s3.port.iceberg=0 -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.volumeSizeLimitMB=512 -volume.max=20 -master.telemetry=false'.split(
      ' ',
    );
  const program = String(execFileSync(process.execPath, ['scripts/seaweedfs.js'])).trim();
  const server = spawn(program, [...words, ...Object.entries(ports).map(([flag, port]) => `-${flag}=${port}`)], {
    cwd: folder,
    stdio: 'ignore',
  });
  const endpoint = `http://127.0.0.1:${ports['s3.port']}`;
  const client = new S3Client({
    endpoint,
    region: 'us-east-1',
    forcePathStyle: true,
    credentials: { accessKeyId, secretAccessKey },
  });
  for (const command of [
    new CreateBucketCommand({ Bucket: 'tests' }),
    new PutObjectCommand({ Bucket: 'tests', Key: 'ready', Body: 'x'.repeat(10_000) }),
  ])
    for (
      let tries = 0;
      await client.send(command).then(
        () => false,
        (error) => (tries < 120 && server.exitCode === null ? true : Promise.reject(error)),
      );
      tries += 1
    )
      await setTimeout(500);
  return {
    env: { AWS_ENDPOINT_URL: endpoint, AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey },
    async stop() {
      server.kill('SIGKILL');
      await once(server, 'exit');
      rmSync(folder, { recursive: true });
    },
  };
}

export default async function setup({ provide }) {
  const [s3, postgres] = await Promise.all([startS3(), startPostgres()]);
  provide('cluster', { login: postgres.login, env: s3.env });
  return () => Promise.all([s3.stop(), postgres.stop()]);
}
