import {
  Accordion,
  Badge,
  Button,
  Fieldset,
  Group,
  NativeSelect,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import type { ReactElement } from 'react';
import { EVENT_VERBS, KIND_NAMES } from '~/engine/model/diff-ontology';
import { assignFields, sameDocument } from '~/engine/model/document';
import {
  type EventType,
  isEvent,
  isRelationship,
  namesOf,
  type Ontology,
  type Owner,
  type Relationship,
} from '~/engine/model/ontology';
import { removeOwner, renameOwner, setKey } from '~/engine/model/ontology-edit';
import { counted, listed } from '~/engine/model/wording';
import type { Feeder } from '~/services/ontology/feeders';
import { useSession } from '../shell/session';
import { NameInput } from './name-input';
import { OwnerMappings } from './owner-mappings';
import { PropertyTable } from './property-table';

export type ChangeOntology = (mutate: (ontology: Ontology) => void) => void;

export interface OwnerContext {
  ontology: Ontology;
  saved: Ontology;
  change: ChangeOntology;
  /** Absent for whoever may not see mappings. */
  feedersOf?(owner: Owner): Feeder[];
}

interface OwnerListProps extends OwnerContext {
  kind: keyof Ontology;
  openIds: string[];
  onOpen(ids: string[]): void;
  /** The one that was just added, whose name takes the focus. */
  newId?: string;
}

function summaryOf(owner: Owner): string {
  const properties = counted(owner.properties.length, 'property', 'properties');
  if (isRelationship(owner))
    return `${owner.from} → ${owner.cardinality} ${owner.to}${owner.properties.length ? ` · ${properties}` : ''}`;
  if (isEvent(owner))
    return `${EVENT_VERBS[owner.kind ?? 'regular']} ${owner.subject}${owner.properties.length ? ` · ${properties}` : ''}`;
  return `${owner.key?.length ? `keyed by ${listed(owner.key)}` : 'no key'} · ${properties}`;
}

function Ends({
  relationship,
  entities,
  change,
}: {
  relationship: Relationship;
  entities: string[];
  change(mutate: (owner: Owner) => void): void;
}): ReactElement {
  const { from, to, cardinality } = relationship;
  const set = (field: 'from' | 'to' | 'cardinality', value: string): void =>
    change((draft) => {
      Reflect.set(draft, field, value);
      if (value === 'one' && field === 'cardinality') setKey(draft, []);
    });
  const cardinalities = [
    { value: 'one', label: 'One at a time' },
    { value: 'many', label: 'Many' },
  ];
  return (
    <SimpleGrid cols={3}>
      <NativeSelect label="From" data={entities} value={from} onChange={({ target }) => set('from', target.value)} />
      <NativeSelect label="To" data={entities} value={to} onChange={({ target }) => set('to', target.value)} />
      <NativeSelect
        label="Cardinality"
        data={cardinalities}
        value={cardinality}
        onChange={({ target }) => set('cardinality', target.value)}
      />
    </SimpleGrid>
  );
}

const EVENT_CHOICES = [
  { value: 'regular', label: 'Regular: it only happens' },
  { value: 'conception', label: 'Conception: starts a life, as a hire' },
  { value: 'termination', label: 'Termination: ends a life, as an exit' },
];

function Happening({
  event,
  entities,
  change,
}: {
  event: EventType;
  entities: string[];
  change(mutate: (owner: Owner) => void): void;
}): ReactElement {
  const set = (field: 'subject' | 'kind', value: string): void => change((draft) => Reflect.set(draft, field, value));
  return (
    <SimpleGrid cols={2}>
      <NativeSelect
        label="Happens to"
        data={entities}
        value={event.subject}
        onChange={({ target }) => set('subject', target.value)}
      />
      <NativeSelect
        label="Kind"
        data={EVENT_CHOICES}
        value={event.kind ?? 'regular'}
        onChange={({ target }) => set('kind', target.value)}
      />
    </SimpleGrid>
  );
}

export function OwnerForm({
  feedersOf,
  kind,
  ontology,
  change,
  newId,
  owner,
  before,
}: Omit<OwnerListProps, 'openIds' | 'onOpen'> & { owner: Owner; before?: Owner }): ReactElement {
  const changeIt = (mutate: (owner: Owner, ontology: Ontology) => void): void =>
    change((draft) => mutate((draft[kind] as Owner[]).find(({ id }) => id === owner.id) as Owner, draft));
  const links =
    kind === 'entities'
      ? [
          ...ontology.relationships.filter(({ from, to }) => [from, to].includes(owner.name)),
          ...ontology.events.filter(({ subject }) => subject === owner.name),
        ]
      : [];
  return (
    <Fieldset variant="unstyled" miw={0} disabled={!useSession().can('ontology', 'write')}>
      <Stack gap="sm">
        <SimpleGrid cols={2}>
          <NameInput
            label="Name"
            autoFocus={owner.id === newId}
            data-autofocus={owner.id === newId || undefined}
            name={owner.name}
            taken={namesOf(ontology[kind])}
            onRename={(name) => changeIt((draft, whole) => renameOwner(whole, draft, name))}
          />
          <TextInput
            label="Description"
            value={owner.description ?? ''}
            onChange={({ target: { value } }) =>
              changeIt((draft) => assignFields(draft, { description: value || null }))
            }
          />
        </SimpleGrid>
        {isRelationship(owner) && <Ends relationship={owner} entities={namesOf(ontology.entities)} change={changeIt} />}
        {isEvent(owner) && <Happening event={owner} entities={namesOf(ontology.entities)} change={changeIt} />}
        <PropertyTable owner={owner} saved={before} change={changeIt} />
        {before && feedersOf && (
          <OwnerMappings feeders={feedersOf(owner)} entity={kind === 'entities' ? before.name : undefined} />
        )}
        <Group justify="flex-end" gap="xs">
          {links.length > 0 && (
            <Text size="xs" c="dimmed">
              {listed(namesOf(links), 3)} would go with it.
            </Text>
          )}
          <Button variant="subtle" color="red" onClick={() => changeIt((draft, whole) => removeOwner(whole, draft))}>
            Remove {KIND_NAMES[kind]}
          </Button>
        </Group>
      </Stack>
    </Fieldset>
  );
}

export function OwnerList(props: OwnerListProps): ReactElement {
  const { kind, ontology, saved, openIds, onOpen } = props;
  return (
    <Accordion
      variant="contained"
      multiple
      value={openIds}
      onChange={onOpen}
      transitionDuration={0}
      styles={{ item: { background: 'var(--mantine-color-body)' }, label: { paddingBlock: 9 } }}
    >
      {(ontology[kind] as Owner[]).map((owner) => {
        const before = (saved[kind] as Owner[]).find(({ id }) => id === owner.id);
        const id = owner.id ?? owner.name;
        return (
          <Accordion.Item key={id} value={id}>
            <Accordion.Control>
              <Group gap="sm" wrap="nowrap">
                <Text fw={600} truncate style={{ flexShrink: 0 }} maw="50%">
                  {owner.name}
                </Text>
                <Text c="dimmed" truncate>
                  {summaryOf(owner)}
                </Text>
                {!before && <Badge color="green">New</Badge>}
                {before && !sameDocument(before, owner) && <Badge>Edited</Badge>}
              </Group>
            </Accordion.Control>
            <Accordion.Panel>
              {openIds.includes(id) && <OwnerForm {...props} owner={owner} before={before} />}
            </Accordion.Panel>
          </Accordion.Item>
        );
      })}
    </Accordion>
  );
}
