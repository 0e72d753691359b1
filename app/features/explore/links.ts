import type { Origin } from '~/engine/query/version';
import type { Viewpoint } from '~/services/loads/explore';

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
