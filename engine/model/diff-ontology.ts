import { own } from './collections';
import { sameDocument } from './document';
import { isEvent, isRelationship, type Ontology, type Owner, type Property } from './ontology';
import { counterparts } from './ontology-ids';
import { listed, quoted } from './wording';

export interface OntologyChange {
  /** What it means for a mapping that uses the element. */
  effect: 'none' | 'renamed' | 'reshaped' | 'removed';
  kind: 'entities' | 'relationships' | 'events';
  /** As named afterwards, unless it was removed. */
  owner: string;
  /** Absent when the change concerns every mapping that uses the owner. */
  property?: string;
  text: string;
}

type Change = Omit<OntologyChange, 'kind' | 'owner'>;

export const KIND_NAMES = { entities: 'entity', relationships: 'relationship', events: 'event' } as const;

const when = (test: unknown, change: Change): Change[] => (test ? [change] : []);

function diffValues(label: string, before: Property, after: Property): Change[] {
  const [were, are] = [before.values ?? [], after.values ?? []];
  const synonyms = Object.values(after.synonyms ?? {}).flat();
  const gone = were.filter((value) => !are.includes(value));
  const [respelled, lost] = [
    gone.filter((value) => synonyms.includes(value)),
    gone.filter((value) => !synonyms.includes(value)),
  ];
  const added = are.filter((value) => !were.includes(value));
  const lostSynonyms = Object.values(before.synonyms ?? {})
    .flat()
    .filter((word) => !synonyms.includes(word) && !are.includes(word));
  const newSynonyms = Object.entries(after.synonyms ?? {}).flatMap(([value, words]) =>
    words
      .filter((word) => !own(before.synonyms, value)?.includes(word))
      .map((word) => `${quoted(word)} as ${quoted(value)}`),
  );
  const values = (words: string[]): string => listed(words.map(quoted));
  return [
    ...when(added.length, { effect: 'none', text: `Add ${values(added)} to the values of ${label}.` }),
    ...when(respelled.length, { effect: 'renamed', text: `Keep ${values(respelled)} of ${label} only as a synonym.` }),
    ...when(lost.length, { effect: 'reshaped', text: `Remove ${values(lost)} from the values of ${label}.` }),
    ...when(!gone.length && !sameDocument(before.synonyms ?? {}, after.synonyms ?? {}), {
      effect: lostSynonyms.length ? 'reshaped' : 'none',
      text:
        newSynonyms.length && !lostSynonyms.length
          ? `In ${label}, read ${listed(newSynonyms, 50)}.`
          : `Change the synonyms of ${label}.`,
    }),
  ];
}

function diffProperty(owner: string, before: Property, after: Property): Change[] {
  const label = `${owner}.${after.name}`;
  const forItsUsers = [
    ...when(before.name !== after.name, {
      effect: 'renamed',
      text: `Rename ${owner}.${before.name} to ${after.name}.`,
    }),
    ...(before.type === after.type
      ? diffValues(label, before, after)
      : when(true, { effect: 'reshaped', text: `Change the type of ${label} from ${before.type} to ${after.type}.` })),
    ...when(before.required && !after.required, { effect: 'none', text: `Make ${label} optional.` }),
    ...when((before.description ?? '') !== (after.description ?? ''), {
      effect: 'none',
      text: `Change the description of ${label}.`,
    }),
  ];
  return [
    ...forItsUsers.map((change) => ({ ...change, property: after.name })),
    ...when(after.required && !before.required, { effect: 'reshaped', text: `Make ${label} required.` }),
  ];
}

const typed = ({ name, type }: Property): string => `${name} (${type})`;
const keyText = ({ key }: Owner): string => (key?.length ? listed(key) : 'none');

export const EVENT_VERBS = {
  regular: 'happens to',
  conception: 'starts the life of',
  termination: 'ends the life of',
} as const;

const happensTo = (owner: Owner): string =>
  isEvent(owner) ? ` that ${EVENT_VERBS[owner.kind ?? 'regular']} ${owner.subject}` : '';

function diffOwner(before: Owner, after: Owner, currentName: (entity: string) => string): Change[] {
  const { name } = after;
  const pairs = counterparts(before.properties, after.properties);
  const nameNow = new Map([...pairs].map(([now, then]) => [then.name, now.name]));
  const links = isRelationship(before) && isRelationship(after) ? { before, after } : undefined;
  return [
    ...when(before.name !== name, { effect: 'renamed', text: `Rename ${before.name} to ${name}.` }),
    ...when((before.description ?? '') !== (after.description ?? ''), {
      effect: 'none',
      text: `Change the description of ${name}.`,
    }),
    ...when(
      !sameDocument(
        (before.key ?? []).map((part) => nameNow.get(part)),
        after.key ?? [],
      ),
      {
        effect: 'reshaped',
        text: `Change the key of ${name} from ${keyText(before)} to ${keyText(after)}.`,
      },
    ),
    ...when(links?.before.cardinality !== links?.after.cardinality, {
      effect: 'reshaped',
      text: `Change the cardinality of ${name} from ${links?.before.cardinality} to ${links?.after.cardinality}.`,
    }),
    ...when(
      links && (currentName(links.before.from) !== links.after.from || currentName(links.before.to) !== links.after.to),
      {
        effect: 'reshaped',
        text: `Make ${name} go from ${links?.after.from} to ${links?.after.to}.`,
      },
    ),
    ...when(
      isEvent(before) &&
        isEvent(after) &&
        happensTo({ ...before, subject: currentName(before.subject) }) !== happensTo(after),
      { effect: 'reshaped', text: `Make ${name} an event${happensTo(after)}.` },
    ),
    ...after.properties.flatMap((property) => {
      const earlier = pairs.get(property);
      if (earlier) return diffProperty(name, earlier, property);
      const what = property.required ? 'the required property' : 'the property';
      return when(true, {
        effect: property.required ? 'reshaped' : 'none',
        text: `Add ${what} ${name}.${typed(property)}.`,
      });
    }),
    ...before.properties.flatMap((property) =>
      when(!nameNow.has(property.name), {
        effect: 'removed',
        property: property.name,
        text: `Remove ${name}.${property.name}.`,
      }),
    ),
  ];
}

function describeNew(kind: OntologyChange['kind'], owner: Owner): string {
  const shape = isRelationship(owner)
    ? ` from ${owner.from} to ${owner.cardinality} ${owner.to}`
    : owner.key?.length
      ? `, keyed by ${keyText(owner)}`
      : happensTo(owner);
  const others = owner.properties.filter(({ name }) => !owner.key?.includes(name));
  return `Add the ${KIND_NAMES[kind]} ${owner.name}${shape}${others.length ? `, with ${listed(others.map(typed), 20)}` : ''}.`;
}

/** What changed between two revisions, as sentences, each with its effect on the mappings that use the element. */
export function diffOntologies(before: Ontology, after: Ontology): OntologyChange[] {
  const entityNames = new Map(
    [...counterparts(before.entities, after.entities)].map(([now, then]) => [then.name, now.name]),
  );
  const currentName = (entity: string): string => entityNames.get(entity) ?? entity;
  return (['entities', 'relationships', 'events'] as const).flatMap((kind) => {
    const pairs = counterparts<Owner>(before[kind], after[kind]);
    const kept = new Set(pairs.values());
    const changes = after[kind].flatMap((owner) => {
      const earlier = pairs.get(owner);
      const found = earlier
        ? diffOwner(earlier, owner, currentName)
        : when(true, { effect: 'none', text: describeNew(kind, owner) });
      return found.map((change) => ({ ...change, kind, owner: owner.name }));
    });
    const removals = before[kind]
      .filter((owner) => !kept.has(owner))
      .map(
        ({ name }): OntologyChange => ({
          effect: 'removed',
          kind,
          owner: name,
          text: `Remove the ${KIND_NAMES[kind]} ${name}.`,
        }),
      );
    return [...changes, ...removals];
  });
}
