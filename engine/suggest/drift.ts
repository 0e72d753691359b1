// How a source's columns changed from one file to a later one.
import { namesOf } from '../model/ontology';
import type { TableColumn } from '../model/table';
import { listed, quoted, unlikeness } from '../model/wording';
import { likeness, meaningOf } from './words';

export interface Drift<C extends TableColumn = TableColumn> {
  renamed: { from: TableColumn; to: C }[];
  added: C[];
  dropped: TableColumn[];
}

const LIKELY = 0.55;

export function findDrift<C extends TableColumn>(before: readonly TableColumn[], after: readonly C[]): Drift<C> {
  const [oldNames, newNames] = [new Set(namesOf(before)), new Set(namesOf(after))];
  const dropped = new Set(before.filter(({ name }) => !newNames.has(name)));
  const added = new Set(after.filter(({ name }) => !oldNames.has(name)));
  const words = new Map([...dropped, ...added].map((column) => [column, meaningOf(column.header || column.name)]));
  const candidates = [...dropped].flatMap((from) =>
    [...added].map((to) => {
      const byName = Math.max(
        likeness(words.get(from) ?? [], words.get(to) ?? []),
        0.9 - unlikeness(from.name, to.name),
      );
      // The same place helps a weak likeness, but proves nothing alone: a wrong guess would load wrong values.
      return {
        from,
        to,
        score: byName + (before.indexOf(from) === after.indexOf(to) ? 0.3 * Number(byName >= 0.25) : 0),
      };
    }),
  );
  const renamed: Drift<C>['renamed'] = [];
  for (const { from, to } of candidates.filter(({ score }) => score >= LIKELY).sort((a, b) => b.score - a.score)) {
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
