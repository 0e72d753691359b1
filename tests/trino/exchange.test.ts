import { randomUUID, randomUUIDv7 } from 'node:crypto';
import { join } from 'node:path';
import { CreateMultipartUploadCommand, ListMultipartUploadsCommand, S3Client } from '@aws-sdk/client-s3';
import { expect, inject, test } from 'vitest';
import { Bucket } from '~/engine/run/bucket';
import { Store } from '~/engine/run/store';
import { sql } from '~/engine/sql/sql';
import { contentId, handedOver, stored, view } from '~/engine/sql/step';
import { Exchange } from '~/engine/trino/exchange';
import { SharedSteps } from '~/engine/trino/shared-steps';
import { testEngine } from '../support/engine';
import { askTrino } from '../support/trino';

const { engine, folder } = await testEngine();
const file = join(folder({ rows: 'x' }), 'rows');
const runIn = (bucket, run = randomUUIDv7()) => new Exchange({ trinoUrl: inject('trinoUrl'), bucket, run });

async function leaveTable(exchange) {
  await exchange.open();
  const table = exchange.newTable();
  await exchange.put(table, file);
  return table;
}

test('a load removes what earlier ones left, which then cannot go on, and never a later one’s', async () => {
  const bucket = `s3://tests/${randomUUID()}`;
  const [dead, late, live] = ['a', 'b', 'c'].map((run) => runIn(bucket, run));
  const left = await leaveTable(dead);
  const kept = await leaveTable(live);
  await expect(dead.filesOf(left)).rejects.toThrow('were removed');
  await late.open();
  expect(await live.filesOf(kept)).toHaveLength(1);
  expect(await askTrino(`SHOW SCHEMAS LIKE 'mapwright_${contentId(bucket).slice(0, 12)}%'`)).toHaveLength(2);
});

test('clearing takes the parts of a write that was cut off', async () => {
  const [Prefix, client] = [randomUUID(), new S3Client({ region: 'us-east-1', forcePathStyle: true })];
  const exchange = runIn(`s3://tests/${Prefix}`);
  await client.send(
    new CreateMultipartUploadCommand({ Bucket: 'tests', Key: `${Prefix}/${exchange.newTable().folder}rows` }),
  );
  const unfinished = async () =>
    (await client.send(new ListMultipartUploadsCommand({ Bucket: 'tests', Prefix }))).Uploads ?? [];
  expect(await unfinished()).toHaveLength(1);
  await exchange.clear();
  expect(await unfinished()).toEqual([]);
});

test('nothing is stored if Trino cannot see the files that it is sent', async () => {
  const bucket = `s3://tests/${randomUUID()}`;
  const exchange = runIn(bucket);
  // As if its catalog named another server.
  exchange.put = ({ folder: key }, path) => new Bucket(bucket).write(`${key}_hidden`, path);
  const working = engine.over(new Store({ root: folder(), durable: false, bucket })).write((session) => {
    session.delegate = new SharedSteps(session, exchange, () => {}).rowsOf;
    return session.prepare(stored(sql`SELECT * FROM ${handedOver(view(sql`SELECT 1 AS one`))}`));
  });
  await expect(working).rejects.toThrow('do not see the same files');
  expect(await new Bucket(bucket).list('tables/')).toEqual([]);
});
