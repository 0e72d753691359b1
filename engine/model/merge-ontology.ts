import { named, type Ontology, type Owner } from './ontology';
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
