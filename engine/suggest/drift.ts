// How a source's columns changed from one file to a later one.
import { namesOf } from '../model/ontology';
import type { TableColumn } from '../model/table';
import { listed, quoted } from '../model/wording';
import { likeness, meaningOf } from './words';

export interface Drift<C extends TableColumn = TableColumn> {
  renamed: { from: TableColumn; to: C }[];
  added: C[];
  dropped: TableColumn[];
}

/** The same words, or more or fewer of them. One shared word is not enough: Start Date is not End Date. */
const LIKELY_RENAME = 0.6;

export function findDrift<C extends TableColumn>(before: readonly TableColumn[], after: readonly C[]): Drift<C> {
  const [oldNames, newNames] = [new Set(namesOf(before)), new Set(namesOf(after))];
  const dropped = new Set(before.filter(({ name }) => !newNames.has(name)));
  const added = new Set(after.filter(({ name }) => !oldNames.has(name)));
  const words = new Map([...dropped, ...added].map((column) => [column, meaningOf(column.header || column.name)]));
  const candidates = [...dropped].flatMap((from) =>
    [...added].map((to) => ({ from, to, score: likeness(words.get(from) ?? [], words.get(to) ?? []) })),
  );
  const renamed: Drift<C>['renamed'] = [];
  for (const { from, to } of candidates
    .filter(({ score }) => score >= LIKELY_RENAME)
    .sort((a, b) => b.score - a.score)) {
    if (!dropped.has(from) || !added.has(to)) continue;
    dropped.delete(from);
    added.delete(to);
    renamed.push({ from, to });
  }
  return { renamed, added: [...added], dropped: [...dropped] };
}

export function describeDrift({ renamed, added, dropped }: Drift): string[] {
  const names = (columns: readonly TableColumn[]): string => listed(namesOf(columns).map(quoted));
  return [
    ...renamed.map(({ from, to }) => `${quoted(from.name)} seems to be renamed to ${quoted(to.name)}.`),
    ...(added.length ? [`New: ${names(added)}.`] : []),
    ...(dropped.length ? [`Dropped: ${names(dropped)}.`] : []),
  ];
}

/** Whether a file looks like a later one of the same table: most columns are still there, the first included. */
export function isLaterFileOf(before: readonly TableColumn[], after: readonly TableColumn[]): boolean {
  const { dropped, added } = findDrift(before, after);
  return (
    before.length > 0 &&
    !dropped.includes(before[0] as TableColumn) &&
    Math.max(dropped.length, added.length) * 4 <= before.length
  );
}
