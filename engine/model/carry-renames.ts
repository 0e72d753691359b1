import type { Mapping, Values } from './mapping';
import { namesOf, type Ontology, type Owner } from './ontology';
import { counterparts, type Element } from './ontology-ids';
import { type Rule, renamedRule } from './rules';

type Rename = (name: string) => string;

function renamer(before: readonly Element[], after: readonly Element[]): Rename {
  const nameNow = new Map([...counterparts(before, after)].map(([now, then]) => [then.name, now.name]));
  const [known, taken] = [new Set(namesOf(before)), new Set(nameNow.values())];
  // A removed element's name may have passed to a renamed one, which must not inherit its mappings.
  return (name) => nameNow.get(name) ?? (known.has(name) && taken.has(name) ? `${name} (removed)` : name);
}

function ownerRenamers(
  before: readonly Owner[],
  after: readonly Owner[],
): { owner: Rename; property(owner: string): Rename } {
  const pairs = [...counterparts(before, after)];
  const properties = new Map(pairs.map(([now, then]) => [then.name, renamer(then.properties, now.properties)]));
  return { owner: renamer(before, after), property: (owner) => properties.get(owner) ?? ((name) => name) };
}

function renameValues(values: Values, rename: Rename): Values {
  const renamedTo = new Set(Object.keys(values).flatMap((name) => (rename(name) === name ? [] : [rename(name)])));
  // A leftover reference to nothing gives way to the property that now has its name.
  const kept = Object.entries(values).filter(([name]) => rename(name) !== name || !renamedTo.has(name));
  return Object.fromEntries(kept.map(([name, value]) => [rename(name), value]));
}

/** Gives a function that rewrites a mapping's references from one revision's names to the next's. */
export function renameCarrier(before: Ontology, after: Ontology): (mapping: Mapping) => Mapping {
  const entities = ownerRenamers(before.entities, after.entities);
  const relationships = ownerRenamers(before.relationships, after.relationships);
  const events = ownerRenamers(before.events, after.events);
  return (mapping) => ({
    ...mapping,
    nodes: mapping.nodes.map((node) => ({
      ...node,
      entity: entities.owner(node.entity),
      properties: renameValues(node.properties, entities.property(node.entity)),
      ...(node.match && { match: { ...node.match, property: entities.property(node.entity)(node.match.property) } }),
    })),
    relations: mapping.relations.map((relation) => ({
      ...relation,
      relationship: relationships.owner(relation.relationship),
      properties: renameValues(relation.properties, relationships.property(relation.relationship)),
    })),
    events: mapping.events.map((mapped) => ({
      ...mapped,
      event: events.owner(mapped.event),
      properties: renameValues(mapped.properties, events.property(mapped.event)),
    })),
  });
}

export function ruleRenameCarrier(before: Ontology, after: Ontology): (rule: Rule) => Rule {
  const entities = ownerRenamers(before.entities, after.entities);
  return (rule) => renamedRule(rule, { entity: entities.owner, property: entities.property(rule.entity) });
}
