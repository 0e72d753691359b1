// Ids are how a rename is told from a delete and an add.

import { distinct } from './collections';
import { assignFields } from './document';
import type { Ontology } from './ontology';

export interface Element {
  id?: string;
  name: string;
  formerNames?: string[];
}

/** Pairs each element of `after` with the one of `before` that has its id or, failing that, its name. */
export function counterparts<T extends Element>(before: readonly T[], after: readonly T[]): Map<T, T> {
  const byId = new Map(before.flatMap((element) => (element.id === undefined ? [] : [[element.id, element] as const])));
  const claimed = new Set(after.map(({ id }) => id));
  const byName = new Map(
    before.filter(({ id }) => id === undefined || !claimed.has(id)).map((element) => [element.name, element]),
  );
  return new Map(
    after.flatMap((element) => {
      const earlier = byId.get(element.id ?? '') ?? byName.get(element.name);
      return earlier ? [[element, earlier] as const] : [];
    }),
  );
}

function stamp<T extends Element>(before: readonly T[], after: readonly T[]): Map<T, T> {
  const pairs = counterparts(before, after);
  for (const element of after) {
    const earlier = pairs.get(element);
    element.id ??= earlier?.id ?? crypto.randomUUID();
    const formerNames = distinct([...(element.formerNames ?? []), ...(earlier ? [earlier.name] : [])]).filter(
      (name) => name !== element.name,
    );
    assignFields<Element>(element, { formerNames: formerNames.length ? formerNames : null });
  }
  return pairs;
}

/** Gives each element an id if it has none, and has each renamed one remember its name in `saved`. */
export function withIds(edited: Ontology, saved: Ontology): Ontology {
  const ontology = structuredClone(edited);
  for (const kind of ['entities', 'relationships', 'events'] as const) {
    const pairs = stamp<Ontology[typeof kind][number]>(saved[kind], ontology[kind]);
    for (const owner of ontology[kind]) stamp(pairs.get(owner)?.properties ?? [], owner.properties);
  }
  return ontology;
}
