import { z } from 'zod';
import { type Filter, filterSchema, type Listing, MOST_FILTERS } from '~/engine/model/listing';
import { Refusal } from '~/engine/model/refusal';
import { TABLE_KINDS, type TableKind } from '~/engine/model/version';
import type { Origin } from '~/engine/query/version';
import type { Viewpoint } from '~/services/loads/explore';
import type { TableRequest } from '~/services/loads/listings';

/** The version and date that a link looks from, as the URL has them. */
export type Vantage = Partial<Record<keyof Viewpoint, string>>;

export const vantageIn = (query: URLSearchParams): Vantage =>
  Object.fromEntries(['version', 'asOf'].flatMap((name) => (query.get(name) ? [[name, query.get(name)]] : [])));

export function viewpointIn(query: URLSearchParams): Viewpoint {
  const { version, asOf } = vantageIn(query);
  return { asOf, version: version === undefined ? undefined : Number(/^\d{1,9}$/.exec(version) ?? 0) };
}

export const entityLink = (entity: string, vantage: Vantage): string =>
  `/explore?${new URLSearchParams({ entity, ...vantage })}`;

/** Names and keys are any text, so they go in the query, where no character has a meaning of its own. */
export const nodeLink = (entity: string, key: readonly string[], vantage: Vantage): string =>
  `/explore/node?${new URLSearchParams([['entity', entity], ...key.map((part) => ['key', part]), ...Object.entries(vantage)])}`;

export const cellLink = ({ placementId = '', row, column = '' }: Origin): string =>
  `/sources/cell?${new URLSearchParams({ file: placementId, row: `${row}`, column })}`;

/** The query parameter that names a table of each kind. */
export const TABLE_PARAMETERS: Record<TableKind, string> = { nodes: 'entity', edges: 'relationship', events: 'event' };

export function filtersIn(query: URLSearchParams): Filter[] {
  try {
    return z
      .array(filterSchema)
      .max(MOST_FILTERS)
      .parse(JSON.parse(query.get('where') ?? '[]'));
  } catch {
    throw new Refusal('The filters in this address cannot be read.');
  }
}

/** Undefined where the URL names no table. */
export function tableIn(query: URLSearchParams): TableRequest | undefined {
  const kind = TABLE_KINDS.find((one) => query.has(TABLE_PARAMETERS[one]));
  return kind && { ...listingIn(query), kind, name: query.get(TABLE_PARAMETERS[kind]) ?? '' };
}

export function listingIn(query: URLSearchParams): Listing & Viewpoint {
  const column = query.get('sort');
  return {
    ...viewpointIn(query),
    search: query.get('q')?.trim(),
    filters: filtersIn(query),
    sort: column === null ? undefined : { column, isDescending: query.has('down') },
  };
}
