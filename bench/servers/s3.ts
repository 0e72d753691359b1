import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { condaFolder } from './conda';
import { freePort } from './free-port';

export type S3Settings = Record<'AWS_ENDPOINT_URL' | 'AWS_ACCESS_KEY_ID' | 'AWS_SECRET_ACCESS_KEY', string>;

export interface RunningS3 {
  env: S3Settings;
  stop(): Promise<void>;
}

const WORDS =
  'server -s3 -s3.config=s3.json -s3.port.iceberg=0 -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.volumeSizeLimitMB=512 -volume.max=20 -master.telemetry=false';

/** A new SeaweedFS server on loopback, with one bucket: `tests`. */
export async function startS3(): Promise<RunningS3> {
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
  const ports: Record<string, number> = {};
  for (const part of ['master', 'volume', 'filer', 's3'])
    for (const flag of [`${part}.port`, `${part}.port.grpc`]) ports[flag] = await freePort();
  const server = spawn(
    join(condaFolder('seaweedfs'), 'bin', 'weed'),
    [...WORDS.split(' '), ...Object.entries(ports).map(([flag, port]) => `-${flag}=${port}`)],
    { cwd: folder, stdio: 'ignore' },
  );
  const endpoint = `http://127.0.0.1:${ports['s3.port']}`;
  const credentials = { accessKeyId, secretAccessKey };
  const client = new S3Client({ endpoint, region: 'us-east-1', forcePathStyle: true, credentials });
  const persist = (send: () => Promise<unknown>, tries = 120): Promise<unknown> =>
    send().catch((error) =>
      tries > 0 && server.exitCode === null
        ? setTimeout(500).then(() => persist(send, tries - 1))
        : Promise.reject(error),
    );
  await persist(() => client.send(new CreateBucketCommand({ Bucket: 'tests' })));
  await persist(() => client.send(new PutObjectCommand({ Bucket: 'tests', Key: 'ready', Body: 'x'.repeat(10_000) })));
  return {
    env: { AWS_ENDPOINT_URL: endpoint, AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey },
    async stop() {
      server.kill('SIGKILL');
      await once(server, 'exit');
      rmSync(folder, { recursive: true });
    },
  };
}
