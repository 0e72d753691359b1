import { checkFit } from './check-mapping';
import { errorsOf } from './issue';
import type { Mapping, Values } from './mapping';
import { named, type Ontology } from './ontology';
import type { Owner } from './ontology-edit';

const knownValues = (values: Values, owner: Owner | undefined): Values =>
  Object.fromEntries(Object.entries(values).filter(([name]) => named(owner?.properties ?? [], name)));

/** The part of a mapping that the ontology has a place for. */
export function pruneToFit(mapping: Mapping, ontology: Ontology): Mapping {
  const fits = (part: Partial<Mapping>): boolean =>
    errorsOf(checkFit({ ...mapping, relations: [], ...part }, ontology)).length === 0;
  const nodes = mapping.nodes
    .map((node) => ({ ...node, properties: knownValues(node.properties, named(ontology.entities, node.entity)) }))
    .filter((node) => fits({ nodes: [node] }));
  const relations = mapping.relations
    .filter(({ from, to }) => [from, to].every((end) => nodes.some(({ id }) => id === end)))
    .map((edge) => ({
      ...edge,
      properties: knownValues(edge.properties, named(ontology.relationships, edge.relationship)),
    }))
    .filter((relation) => fits({ nodes, relations: [relation] }));
  return { ...mapping, nodes, relations };
}
