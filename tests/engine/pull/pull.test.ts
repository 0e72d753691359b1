import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';
import { connectionSchema } from '~/engine/model/connection';
import { isAllowed, parseAllowed } from '~/engine/network/addresses';
import { readApi } from '~/engine/pull/api';
import { parseExactly, writeExactly } from '~/engine/pull/exact-json';
import { News } from '~/engine/pull/news';
import { startApi } from '../../support/api-server';

const servers = [];
afterEach(() => servers.splice(0).map((server) => server.close()));

async function serve(answer) {
  servers.push(await startApi(answer));
  return servers.at(-1);
}

async function read({ url }, settings = {}, { secret = '', allowed = ['127.0.0.1/32'], since } = {}) {
  const all = [];
  for await (const chunk of readApi(
    connectionSchema.parse({ kind: 'api', url, ...settings }),
    { secret, allowed },
    since,
  ))
    all.push(...chunk.map(({ json }) => json));
  return all;
}

const idsOf = (records) => records.map((json) => JSON.parse(json).id);
const PAGES = [[{ id: 1 }, { id: 2 }], [{ id: 3 }], [{ id: 4 }]];
const status = (response, code, headers = {}) => void response.writeHead(code, headers).end();

describe('the address check', () => {
  test.each([
    '127.0.0.1',
    '0.0.0.0',
    '10.2.3.4',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.1.1',
    '100.64.0.1',
    '224.0.0.1',
    '255.255.255.255',
    '::1',
    '::',
    'fe80::1',
    'fd00::1',
    '::ffff:10.0.0.1',
    '::7f00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
    'fec0::1',
  ])('refuses %s', (address) => expect(isAllowed(address, [])).toBe(false));

  test('takes public addresses, and what the operator allows', () => {
    const allowed = parseAllowed('10.1.0.0/16, ::1');
    const verdicts = ['11.0.0.1', '2600::1', '10.1.9.9', '::ffff:10.1.0.1', '::1', '10.2.0.1'].map((one) =>
      isAllowed(one, allowed),
    );
    expect(verdicts).toEqual([true, true, true, true, true, false]);
    for (const entry of ['intranet', '10/8', '10.0.0.0/33']) expect(() => parseAllowed(entry)).toThrow(entry);
  });

  test.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'a server at %s is never called',
    async (host) => {
      const api = await serve(() => []);
      await expect(read({ url: api.url.replace('127.0.0.1', host) }, {}, { allowed: [] })).rejects.toThrow(
        'private or local',
      );
      expect(api.requests).toEqual([]);
    },
  );

  test('a name is followed where its address is allowed', async () => {
    const api = await serve(() => PAGES[1]);
    expect(idsOf(await read({ url: api.url.replace('127.0.0.1', 'localhost') }))).toEqual([3]);
  });

  // Only Linux has more than one loopback address.
  test.runIf(process.platform === 'linux').each(['redirect', 'next link'])('a %s is checked too', async (how) => {
    const inner = await startApi(() => [], '127.0.0.2');
    servers.push(inner);
    const api = await serve((_, { response }) =>
      how === 'redirect' ? status(response, 302, { location: inner.url }) : { results: PAGES[0], next: inner.url },
    );
    await expect(read(api)).rejects.toThrow('127.0.0.2 is a private or local');
    expect(inner.requests).toEqual([]);
  });
});

describe('credentials', () => {
  const KINDS = [
    [{ credentials: 'bearer' }, 'authorization', 'Bearer s3:cret'],
    [{ credentials: 'header', credentialName: 'X-API-Key' }, 'x-api-key', 's3:cret'],
    [{ credentials: 'basic', credentialName: 'me' }, 'authorization', `Basic ${btoa('me:s3:cret')}`],
  ];
  test.each(KINDS)('%j go to the source’s own origin, and to no other', async (settings, header, value) => {
    const other = await serve((_, { path }) =>
      path === '/moved' ? { results: PAGES[0], next: '/more' } : { results: PAGES[1] },
    );
    const api = await serve((_, { response, path }) =>
      status(response, 307, { location: path === '/' ? '/v2' : `${other.url}moved` }),
    );
    expect(idsOf(await read(api, settings, { secret: 's3:cret' }))).toEqual([1, 2, 3]);
    expect([...api.requests, ...other.requests].map(({ headers }) => headers[header])).toEqual([
      value,
      value,
      undefined,
      undefined,
    ]);
  });
});

describe('paging', () => {
  const cursor = { paging: 'cursor', pagingParameter: 'p', pagingPath: 'meta.after' };
  const numbered = { paging: 'page', pagingParameter: 'p', firstPage: 0 };
  const linkAfter = (p) => (p < 2 ? `?p=${Number(p) + 1}` : null);
  test.each([
    ['a next link', {}, (p) => ({ count: 4, next: linkAfter(p), results: PAGES[p] })],
    ['a nested link', {}, (p) => ({ data: PAGES[p], included: [{ id: 9 }], links: { next: linkAfter(p) } })],
    ['OData', {}, (p) => ({ value: PAGES[p], '@odata.nextLink': linkAfter(p) })],
    [
      'a named link',
      { pagingPath: 'a.b', recordsPath: 'x.y' },
      (p) => ({ x: { y: PAGES[p] }, data: [], a: { b: linkAfter(p) } }),
    ],
    [
      'a Link header',
      {},
      (p, response) =>
        response.setHeader('link', `<?p=0>; rel="first"${linkAfter(p) ? `, <${linkAfter(p)}>; rel="next"` : ''}`) &&
        PAGES[p],
    ],
    ['OData 2', {}, (p) => ({ d: { results: PAGES[p], __next: linkAfter(p) } })],
    [
      'a relative link',
      {},
      (p) => ({ value: PAGES[p], '@odata.nextLink': p < 2 ? `People${linkAfter(p)}` : undefined }),
    ],
    [
      'a list of links',
      {},
      (p) => ({
        entry: PAGES[p],
        link: [
          { relation: 'self', url: '/' },
          { relation: 'next', url: linkAfter(p) },
        ],
      }),
    ],
    [
      'links without end',
      {},
      (p) => ({ result: { records: PAGES[p] ?? [], total: 4, _links: { next: `?p=${Number(p) + 1}` } } }),
    ],
    [
      'an offset',
      { paging: 'offset', pagingParameter: 'p' },
      (p) => ({ total: 4, issues: PAGES.flat().slice(p, Number(p) + 3) }),
    ],
    [
      'the last record’s id',
      { ...cursor, pagingPath: 'data.-1.id' },
      (p) => ({ data: PAGES.flat().slice(p, Number(p) + 2), has_more: p < 2 }),
    ],
    ['a cursor', cursor, (p) => ({ people: PAGES[p], meta: { after: p < 2 ? Number(p) + 1 : '' } })],
    ['a cursor and has_more', cursor, (p) => ({ people: PAGES[p], has_more: p < 2, meta: { after: Number(p) + 1 } })],
    ['numbers up to an empty page', numbered, (p) => ({ people: PAGES[p] ?? [], errors: [] })],
    ['numbers up to a 404', numbered, (p, response) => PAGES[p] ?? status(response, 404)],
    ['numbers that stick at the last page', numbered, (p) => PAGES[Math.min(p, 2)]],
  ])('by %s', async (_, settings, answer) => {
    const api = await serve(({ p = 0 }, { response }) => answer(p, response));
    expect(idsOf(await read(api, settings))).toEqual([1, 2, 3, 4]);
  });

  test.each([
    [{}, { results: PAGES[0], total: 40 }, 'says that it has 40 records, and its pages gave 2'],
    [{}, { records: PAGES[0], offset: 'itr1' }, '“offset” says that there is more'],
    [{}, { results: PAGES[0], paging: { next: { after: '2' } } }, '“paging.next.after” says'],
    [{}, { content: PAGES[0], last: false }, '“last” says'],
    [{}, { features: PAGES[0], exceededTransferLimit: true }, '“exceededTransferLimit” says'],
    [{}, { items: PAGES[0], cursor: 'c2' }, '“cursor” says'],
    [{}, { ok: false, members: [] }, '“ok” says that the request failed'],
    [{}, { results: PAGES[0], meta: { next_cursor: 'abc' } }, '“meta.next_cursor” says that there is more'],
    [cursor, { results: PAGES[0], hasMore: true }, 'no cursor at “meta.after”'],
    [{}, { results: PAGES[0], next: '/' }, 'leads back to an earlier page'],
    [{}, { results: PAGES[0], next: '/2' }, 'Page 2: It is the same as page 1'],
    [numbered, PAGES[0], 'seems to ignore “p”'],
    [{ pagingPath: 'next' }, { results: PAGES[0], next: 'file:///x' }, 'no http or https address'],
    [{}, { staff: PAGES[0], teams: PAGES[1] }, 'several lists, “staff” and “teams”'],
    [{ recordsPath: 'rows' }, { message: 'token s3cret expired' }, 'no list of objects at “rows”.'],
    [{}, '<html>', 'not valid JSON'],
    [{}, `[{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}]`, 'nested more than'],
  ])('%j over an odd answer is refused (%#)', async (settings, body, message) => {
    await expect(read(await serve(() => body), settings)).rejects.toThrow(message);
  });

  test.each([
    [
      'a 404 after a page that promised more',
      numbered,
      (p, response) => (p < 1 ? { data: PAGES[0], has_more: true } : status(response, 404)),
      'Page 2: The API answered with status 404',
    ],
    [
      'a first page that was left out',
      { ...numbered, firstPage: 1 },
      (p) => ({ content: PAGES[p] ?? [], totalElements: 4 }),
      'its pages gave 2',
    ],
    [
      'pages that overlap',
      numbered,
      (p) => ({ issues: PAGES.flat().slice(p, Number(p) + 2), total: 4 }),
      'its pages gave 7',
    ],
    [
      'a total in a header',
      {},
      (_, response) => response.setHeader('x-total-count', 4) && PAGES[0],
      'its pages gave 2',
    ],
  ])('%s is refused', async (_, settings, answer, message) => {
    await expect(read(await serve(({ p = 0 }, { response }) => answer(p, response)), settings)).rejects.toThrow(
      message,
    );
  });

  test('a lone page that is full is refused, unless something says that it is all', async () => {
    const count = async (query, body, settings = {}) =>
      (await read({ url: (await serve(() => body)).url + query }, settings)).length;
    await expect(count('?per_page=2', PAGES[0])).rejects.toThrow('as many records as “per_page” allows');
    await expect(count('', { items: PAGES[0], meta: { pageSize: 2, weiter: 'x' } })).rejects.toThrow(
      'as many records as “meta.pageSize” allows',
    );
    expect([
      await count('?limit=3', PAGES[0]),
      await count('?limit=2', PAGES[0], { paging: 'none' }),
      await count('?limit=2', { items: PAGES[0], next: null }),
      await count('?limit=2', { items: PAGES[0], has_more: false }),
      await count('?limit=2', { items: PAGES[0], total: 2 }),
      await count('?limit=2', { items: PAGES[0], total_pages: 1 }),
      await count('?limit=2', { items: PAGES[0], weiter: null }, { pagingPath: 'weiter' }),
    ]).toEqual([2, 2, 2, 2, 2, 2, 2]);
    const api = await serve(({ p }, { response }) => (p === '0' ? PAGES[0] : status(response, 404)));
    expect(await read({ url: `${api.url}?limit=2` }, numbered)).toHaveLength(2);
  });

  describe('a lone page of a usual size', () => {
    const some = (length) => Array.from({ length }, (_, id) => ({ id }));
    const pulling = async (body, settings = {}, headers = {}, query = '') => {
      const { url } = await serve((_, { response }) => void response.writeHead(200, headers).end(JSON.stringify(body)));
      return (await read({ url: url + query }, settings)).length;
    };
    const cursor = { paging: 'cursor', pagingParameter: 'c', pagingPath: 'weiter' };

    test.each([
      ['a bare list', [some(100)], 'exactly 100 records, a usual page size, and does not say'],
      [
        'a count of its own records',
        [{ count: 25, items: some(25) }],
        'how the API pages, or that it has one page only',
      ],
      ['fewer than were asked for', [some(1_000), {}, {}, '?limit=5000'], 'exactly 1,000 records'],
      ['a link to something else', [some(20), {}, { link: '</docs>; rel="describedby"' }], 'exactly 20 records'],
      ['a mistyped cursor', [{ items: some(50), wieter: 'x' }, cursor], 'nothing at “weiter”'],
      ['totals unchecked', [some(100), { checksTotal: false }], 'exactly 100 records'],
      [
        'a page count in a header',
        [some(12), {}, { 'x-total-pages': '5' }],
        'a page count of 5, and no way to the next',
      ],
      ['only a last page', [some(12), {}, { link: '</?page=5>; rel="last"' }], 'a link to a later, last page'],
      ['a total in Content-Range', [some(7), {}, { 'content-range': '0-6/90' }], 'it has 90 records'],
      ['a token in a header', [some(7), {}, { 'x-next-cursor': 'abc' }], '“x-next-cursor” says that there is more'],
    ])('is refused with %s', (_, parts, message) => expect(pulling(...parts)).rejects.toThrow(message));

    test('is whole if the person or the answer says so', async () => {
      expect([
        await pulling(some(100), { paging: 'none' }),
        await pulling({ items: some(100), total: 100 }),
        await pulling({ items: some(100), next: null }),
        await pulling({ items: some(100), page_size: 500 }),
        await pulling({ items: some(100), weiter: null }, cursor),
        await pulling(some(100), {}, { 'content-range': '0-99/100' }),
        await pulling(some(100), {}, { 'x-next-page': '' }),
        await pulling(some(100), {}, { link: '</?page=1&per_page=200>; rel="last"', 'x-total-pages': '1' }),
        await pulling(some(101)),
      ]).toEqual([100, 100, 100, 100, 100, 100, 100, 100, 101]);
    });
  });

  test('a total that counts something else can be ignored', async () => {
    expect(await read(await serve(() => ({ lines: PAGES[0], total: 250 })), { checksTotal: false })).toHaveLength(2);
  });
});

test('keys and digits stay as sent', async () => {
  const record = '{"_id":12345678901234567890,"grp/Size":1.50,"Nested":{"a":[1e3]}}';
  const api = await serve(
    (_, { response }) =>
      void response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(`\ufeff[${record}]`)),
  );
  expect(await read(api)).toEqual([record]);
});

test('any JSON is written back as it was read', async () => {
  const number = fc.stringMatching(/^-?(?:0|[1-9]\d{0,24})(?:\.\d{1,20})?(?:e-?\d{1,3})?$/);
  await fc.assert(
    fc.property(fc.array(fc.oneof(number, fc.json())), (items) => {
      expect(writeExactly(parseExactly(`[${items}]`))).toBe(`[${items}]`);
    }),
  );
});

test('the timestamp is put into the query as text', async () => {
  const api = await serve(() => []);
  const settings = { timestampField: 't', sinceQuery: 'query={"t":{"$gte":"{since}"}}&sort=t' };
  await read({ url: `${api.url}?format=json` }, settings, { since: '2024-01-01T10:00:00+01:00' });
  expect(api.requests[0].query).toEqual({
    format: 'json',
    query: '{"t":{"$gte":"2024-01-01T10:00:00+01:00"}}',
    sort: 't',
  });
});

test('a retry waits as long as Retry-After says, unless that is too long; a refusal is not retried', async () => {
  const busy = await serve((_, { response, count }) =>
    count === 1 ? status(response, 429, { 'retry-after': '2' }) : PAGES[1],
  );
  expect(idsOf(await read(busy))).toEqual([3]);
  expect(busy.requests[1].at - busy.requests[0].at).toBeGreaterThanOrEqual(1_900);
  for (const [code, headers, message] of [
    [429, { 'retry-after': '86400' }, 'more waiting'],
    [403, { 'retry-after': '86400' }, 'more waiting'],
    [401, {}, 'refused the credentials'],
    [403, {}, 'refused the credentials'],
  ]) {
    const api = await serve((_, { response }) => status(response, code, headers));
    await expect(read(api)).rejects.toThrow(message);
    expect(api.requests).toHaveLength(1);
  }
});

test('a page that is too long is refused, packed or not', async () => {
  const long = `[${' '.repeat(33_000_000)}]`;
  const packed = await serve(
    (_, { response }) => void response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(long)),
  );
  for (const api of [packed, await serve(() => long)])
    await expect(read(api)).rejects.toThrow('longer than the limit of 32 MB');
});

test('however writes and pulls interleave, each version of a record is new exactly once', async () => {
  const write = fc.record({
    id: fc.nat(5),
    wait: fc.nat(1),
    stamp: fc.constantFrom('utc', 'utc', 'offset', 'none', 'future'),
  });
  await fc.assert(
    fc.property(fc.array(fc.array(write, { maxLength: 5 })), (rounds) => {
      const [table, kept, offered] = [new Map(), [], new Set()];
      let [minute, version, watermark] = [10, 0, undefined];
      for (const writes of rounds) {
        for (const { id, wait, stamp } of writes) {
          minute = Math.min(minute + wait, 59);
          version += 1;
          const spellings = {
            utc: `2024-01-01T10:${minute}:00Z`,
            offset: `2024-01-01 12:${minute}:00+02`,
            none: null,
            future: '9999-12-31',
          };
          table.set(id, { json: `${version}`, timestamp: spellings[stamp] });
        }
        const news = new News('t', watermark);
        const fresh = [...table.values()].filter((record) => news.isNew(record));
        kept.push(...fresh.map(({ json }) => json));
        for (const { json } of table.values()) offered.add(json);
        if (fresh.length) watermark = news.watermark;
      }
      expect(kept.sort()).toEqual([...offered].sort());
    }),
  );
});

function pulls(startedAt, ...rounds) {
  let watermark = { seen: [] };
  return rounds.map((records) => {
    const news = new News('t', watermark, Date.parse(startedAt));
    const fresh = Object.entries(records).filter(([json, timestamp]) => news.isNew({ json, timestamp }));
    watermark = news.watermark;
    return fresh.map(([json]) => json).join();
  });
}

test('an edit to a page that a pull has read already comes with the next pull', () => {
  const [before, during, later] = ['2024-01-01T08:00:00Z', '2024-01-01T10:00:01Z', '2024-01-01T10:00:02Z'];
  expect(pulls('2024-01-01T10:00:00Z', { A: before, B2: later }, { A2: during, B2: later })).toEqual(['A,B2', 'A2']);
});

test.each(['2024-01-01', null])('a change back is a change, with the timestamp %s', (at) => {
  expect(pulls('2025-01-01', { Cook: at }, { Chef: at }, { Cook: at }, { Cook: at })).toEqual([
    'Cook',
    'Chef',
    'Cook',
    '',
  ]);
});
