import { createHash } from 'node:crypto';
import { type ApiConnection, SINCE } from '../model/connection';
import { LIMITS } from '../model/limits';
import { isRefusal, Refusal } from '../model/refusal';
import { formatCount, quoted } from '../model/wording';
import { findRecords, type JsonObject, recordsAt, valueAt } from './answer';
import { textOf, writeExactly } from './exact-json';
import { fetchPage } from './http';
import type { Origin, PulledRecord } from './origin';
import { nextPage, withParameter } from './paging';

function firstUrl({ url, sinceQuery, paging, pagingParameter, firstPage }: ApiConnection, since?: string): URL {
  const parameters = since === undefined ? [] : [...new URLSearchParams(sinceQuery)];
  const filtered = parameters.reduce(
    (so, [name, value]) =>
      withParameter(
        so,
        name,
        value.replaceAll(SINCE, () => since ?? ''),
      ),
    new URL(url),
  );
  return paging === 'page' ? withParameter(filtered, pagingParameter, `${firstPage}`) : filtered;
}

function jsonOf(record: JsonObject): string {
  try {
    return writeExactly(record);
  } catch {
    // Only the stack can fail it. Staging refuses what is less deep than that.
    throw new Refusal(`A record is nested more than ${LIMITS.nesting} levels deep.`, 'too_large');
  }
}

function pulled(record: JsonObject, timestampField: string): PulledRecord {
  const timestamp = timestampField ? valueAt(record, timestampField) : undefined;
  return {
    json: jsonOf(record),
    timestamp: timestamp === undefined ? undefined : (textOf(timestamp) ?? null),
  };
}

export const readApi: Origin<ApiConnection> = async function* (connection, access, since) {
  const { paging, pagingParameter, timestampField } = connection;
  const first = firstUrl(connection, since);
  const [urls, contents] = [new Set<string>(), new Map<string, number>()];
  let path = connection.recordsPath || undefined;
  for (let url: URL | undefined = first, count = 1; url; count += 1) {
    if (count > LIMITS.pagesPerPull)
      throw new Refusal(
        `A pull reads at most ${formatCount(LIMITS.pagesPerPull)} pages. Ask for larger pages in the address.`,
        'too_large',
      );
    urls.add(url.href);
    const page = await fetchPage(url, connection, access).catch((error) => {
      // Some APIs answer the page after the last with a 404.
      if (paging === 'page' && count > 1 && isRefusal(error) && error.kind === 'missing') return undefined;
      throw isRefusal(error) && count > 1 ? new Refusal(`Page ${formatCount(count)}: ${error.message}`) : error;
    });
    if (!page) return;
    const objects = recordsAt(page.body, path ?? findRecords(page.body));
    if (objects.length) path ??= findRecords(page.body);
    const records = objects.map((record) => pulled(record, timestampField));
    const content = records.reduce((hash, { json }) => hash.update(json), createHash('sha256')).digest('base64');
    const twin = records.length ? contents.get(content) : undefined;
    // Others answer it with the last page again.
    if (paging === 'page' && count > 2 && twin === count - 1) return;
    if (twin)
      throw new Refusal(
        `Page ${count} is the same as page ${twin}${paging === 'link' ? '' : `, so the API seems to ignore ${quoted(pagingParameter)}`}. Check the paging in the connection.`,
      );
    contents.set(content, count);
    yield records;
    url = nextPage(first, page, count, records.length, connection);
    if (url && urls.has(url.href)) {
      if (records.length === 0) return;
      throw new Refusal(`Page ${count} leads back to an earlier page. Check the paging in the connection.`);
    }
  }
};
