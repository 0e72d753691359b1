import { checkFit } from './check-mapping';
import { checkVaultAmong, whyNoHub } from './check-vault';
import { errorsOf } from './issue';
import { fileTypeOf, type Mapping, overrideOf, type Values } from './mapping';
import { named, type Ontology, type Owner } from './ontology';
import { corrects } from './roles';
import { PART_KINDS, type PartKind, type Vault, withHubsOf, withoutOrphans } from './vault';
import type { Parent } from './vault-tables';

const dependsOnSubject = (mapping: Mapping): boolean =>
  corrects(mapping) || fileTypeOf(mapping) !== 'transactional-profile' || overrideOf(mapping).endsWith('-id');

const knownValues = (values: Values, owner: Owner | undefined): Values =>
  Object.fromEntries(Object.entries(values).filter(([name]) => named(owner?.properties ?? [], name)));

/** Without its events or relations, a correction of them would act on the node itself. */
export const losesAim = (before: Mapping, after: Mapping): boolean =>
  corrects(before) &&
  (['events', 'relations'] as const).some((parts) => before[parts].length > 0 && after[parts].length === 0);

/** The part of a mapping that the ontology has a place for. */
export function pruneToFit(mapping: Mapping, ontology: Ontology): Mapping {
  const fits = (part: Partial<Mapping>): boolean =>
    errorsOf(checkFit({ ...mapping, relations: [], events: [], vault: undefined, ...part }, ontology)).length === 0;
  const nothing = { ...mapping, nodes: [], relations: [], events: [], vault: undefined };
  const nodes = mapping.nodes
    .map((node) => ({ ...node, properties: knownValues(node.properties, named(ontology.entities, node.entity)) }))
    .filter((node) => fits({ nodes: [node] }));
  // Another node as the subject would turn a correction, a snapshot or a log against the wrong thing.
  if (nodes[0]?.id !== mapping.nodes[0]?.id && dependsOnSubject(mapping)) return nothing;
  const relations = mapping.relations
    .filter(({ from, to }) => [from, to].every((end) => nodes.some(({ id }) => id === end)))
    .map((edge) => ({
      ...edge,
      properties: knownValues(edge.properties, named(ontology.relationships, edge.relationship)),
    }))
    .filter((relation) => fits({ nodes, relations: [relation] }));
  const events = mapping.events
    .filter(({ subject }) => nodes.some(({ id }) => id === subject))
    .map((event) => ({ ...event, properties: knownValues(event.properties, named(ontology.events, event.event)) }))
    .filter((event) => fits({ nodes, events: [event] }));
  const hubs = nodes.filter(({ id }) => !whyNoHub({ ...mapping, nodes }, id, ontology));
  const pruned = { ...mapping, nodes, relations, events, vault: withHubsOf(mapping.vault, hubs) };
  return losesAim(mapping, pruned) ? nothing : pruned;
}

/** Without the parts of its vault that clash with the other mappings'. A full load that clashes becomes a delta load. */
export function yieldingVault(mapping: Mapping, others: readonly Mapping[]): Mapping {
  const { vault } = mapping;
  if (!vault) return mapping;
  const clashing = (own: Vault): Set<string> =>
    new Set(checkVaultAmong({ ...mapping, vault: own }, others).map(({ path }) => path));
  const before = clashing(vault);
  const asDelta = <Part extends Parent>(kind: PartKind, parts: Part[]): Part[] =>
    parts.map((part, index) => (before.has(`vault.${kind}.${index}`) ? { ...part, load: 'delta' } : part));
  const eased = { ...vault, hubs: asDelta('hubs', vault.hubs), links: asDelta('links', vault.links) };
  const left = clashing(eased);
  const kept = PART_KINDS.map((kind) => [kind, eased[kind].filter((_, index) => !left.has(`vault.${kind}.${index}`))]);
  return { ...mapping, vault: withoutOrphans(Object.fromEntries(kept)) };
}
