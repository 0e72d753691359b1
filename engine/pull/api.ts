import { createHash } from 'node:crypto';
import type { JsonObject } from '../intake/record-lists';
import { type ApiConnection, SINCE } from '../model/connection';
import { LIMITS } from '../model/limits';
import { isRefusal, Refusal } from '../model/refusal';
import { formatCount } from '../model/wording';
import { findRecords, recordsAt, refuseFailure, valueAt } from './answer';
import { textOf, writeExactly } from './exact-json';
import { fetchPage } from './http';
import type { Origin, PulledRecord } from './origin';
import { Pager, withParameter } from './paging';

function askingFrom(since: string | undefined, { url, sinceQuery }: ApiConnection): URL {
  if (since === undefined) return new URL(url);
  return [...new URLSearchParams(sinceQuery)].reduce(
    (asking, [name, value]) => withParameter(asking, name, value.split(SINCE).join(since)),
    new URL(url),
  );
}

const isDeeperThan = (levels: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner)));

function jsonOf(record: JsonObject): string {
  // Staging would refuse it too, but writing it could exhaust the stack first.
  if (Object.values(record).some((value) => isDeeperThan(LIMITS.nesting, value)))
    throw new Refusal(`A record is nested more than ${LIMITS.nesting} levels deep.`, 'too_large');
  return writeExactly(record);
}

function pulled(record: JsonObject, timestampField: string): PulledRecord {
  const timestamp = timestampField ? valueAt(record, timestampField) : undefined;
  return {
    json: jsonOf(record),
    timestamp: timestamp === undefined ? undefined : (textOf(timestamp) ?? null),
  };
}

export const readApi: Origin<ApiConnection> = async function* (connection, access, since) {
  const pager = new Pager(connection, askingFrom(since, connection));
  let path = connection.recordsPath || undefined;
  try {
    while (pager.url) {
      const page = await fetchPage(pager.url, connection, access).catch((error) =>
        isRefusal(error) && error.kind === 'missing' && pager.mayBePastEnd ? undefined : Promise.reject(error),
      );
      if (!page) break;
      refuseFailure(page.body);
      const listPath = path ?? findRecords(page.body);
      const records = recordsAt(page.body, listPath).map((record) => pulled(record, connection.timestampField));
      if (records.length) path = listPath;
      const digest = records.reduce((hash, { json }) => hash.update(json), createHash('sha256')).digest('base64');
      if (!pager.accept(page, records.length, digest)) break;
      yield records;
    }
  } catch (error) {
    throw isRefusal(error) && pager.number > 1
      ? new Refusal(`Page ${formatCount(pager.number)}: ${error.message}`)
      : error;
  }
  pager.checkCount();
};
