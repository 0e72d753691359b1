// Answers that Trino and S3 may give, and that the servers in the other tests never do.
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Trino } from '~/engine/trino/client';
import { startApi } from '../support/api-server';

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close();
  vi.unstubAllEnvs();
});

async function serve(answer) {
  servers.push(await startApi(answer));
  return servers.at(-1);
}

describe('Trino', () => {
  test('an empty answer is asked for again', async () => {
    const api = await serve(
      (_, { count }) => [{ stats: {}, nextUri: `${api.url}next` }, '', { stats: {}, data: [[1]] }][count - 1],
    );
    expect((await new Trino(`${api.url}hive`).run('SELECT 1')).rows).toEqual([[1]]);
    expect(api.requests.map(({ path }) => path)).toEqual(['/v1/statement', '/next', '/next']);
  });

  test.each(['', '{}', '<html>Sign in</html>'])('%j never passes for a statement that is done', async (body) => {
    const { url } = await serve(() => body);
    await expect(new Trino(`${url}hive`).run('SELECT 1')).rejects.toThrow('other than a query’s results');
  });

  test('the password goes only to the address that it was given for', async () => {
    const other = await serve(() => ({ stats: {} }));
    const own = await serve(() => ({ stats: {}, nextUri: other.url }));
    await new Trino(`${own.url.replace('//', '//ana:secret@')}hive`).run('SELECT 1');
    expect([own, other].map(({ requests }) => requests[0].headers.authorization)).toEqual([
      `Basic ${btoa('ana:secret')}`,
      undefined,
    ]);
  });
});

describe('S3', () => {
  async function bucketAt({ url }) {
    const settings = {
      AWS_ENDPOINT_URL_S3: url,
      AWS_REGION: '',
      AWS_PROFILE: '',
      AWS_ACCESS_KEY_ID: 'id',
      AWS_SECRET_ACCESS_KEY: 'key',
    };
    for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value || undefined);
    // The client reads its settings as it is loaded.
    vi.resetModules();
    return new (await import('~/engine/run/bucket')).Bucket('s3://store/folder');
  }

  test('a bucket in another region is followed there', async () => {
    const api = await serve(
      (_, { response, count }) =>
        void response.writeHead(count === 1 ? 301 : 200, { 'x-amz-bucket-region': 'eu-west-1' }).end(),
    );
    expect(await (await bucketAt(api)).has('a')).toBe(true);
    expect(api.requests.at(-1).headers.authorization).toContain('/eu-west-1/s3/');
  });

  test('an upload that has ended since it was listed needs no aborting', async () => {
    const api = await serve(({ uploadId }, { response }) =>
      uploadId
        ? void response.writeHead(404).end('<Error><Code>NoSuchUpload</Code></Error>')
        : `<ListMultipartUploadsResult>${[1, 2].map((id) => `<Upload><Key>a</Key><UploadId>${id}</UploadId></Upload>`).join('')}</ListMultipartUploadsResult>`,
    );
    await (await bucketAt(api)).abortWrites();
    expect(api.requests.map(({ query }) => query.uploadId)).toEqual([undefined, '1', '2']);
  });
});
