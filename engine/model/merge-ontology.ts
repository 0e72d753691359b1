import { isEvent, isRelationship, named, type Ontology, type Owner } from './ontology';
import { withIds } from './ontology-ids';

/** Adds what `current` lacks, by name. It changes and removes nothing, so no mapping can break. */
export function mergeOntology(current: Ontology, other: Ontology): Ontology {
  const merged = structuredClone(current);
  for (const kind of ['entities', 'relationships', 'events'] as const) {
    const owners: Owner[] = merged[kind];
    for (const owner of other[kind]) {
      const known = named(owners, owner.name);
      if (known) known.properties.push(...owner.properties.filter(({ name }) => !named(known.properties, name)));
      else owners.push(owner);
    }
  }
  return withIds(merged, current);
}

/** What `other` says differently under a name that `current` has, and so is left out of a merge. */
export function clashesWith(current: Ontology, other: Ontology): string[] {
  const essence = (owner: Owner): string =>
    JSON.stringify([
      owner.key ?? [],
      isRelationship(owner) && [owner.from, owner.to, owner.cardinality],
      isEvent(owner) && owner.subject,
    ]);
  return (['entities', 'relationships', 'events'] as const).flatMap((kind) =>
    other[kind].flatMap((owner: Owner) => {
      const known = named<Owner>(current[kind], owner.name);
      const retyped = owner.properties.filter(
        ({ name, type }) => (named(known?.properties ?? [], name)?.type ?? type) !== type,
      );
      return [
        ...(known && essence(known) !== essence(owner) ? [owner.name] : []),
        ...retyped.map(({ name }) => `${owner.name}.${name}`),
      ];
    }),
  );
}
