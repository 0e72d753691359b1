import { Autocomplete, Checkbox, MultiSelect, NativeSelect, Text, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { whyNoHub } from '~/engine/model/check-vault';
import { distinct, own } from '~/engine/model/collections';
import { type Mapping, nodeWithId } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { findColumn } from '~/engine/model/names';
import { type Entity, named, namesOf, type Ontology } from '~/engine/model/ontology';
import {
  type Hub,
  type Link,
  MELTED_NAMES,
  type Reference,
  SATELLITE_NAMES,
  SATELLITE_TYPES,
  type Satellite,
  type SatelliteType,
} from '~/engine/model/vault';
import { type Claim, claimsOf, entityOf, type Parent, rolesOf, vaultTableName } from '~/engine/model/vault-tables';
import { capitalised, listed, quoted } from '~/engine/model/wording';
import { nodeAddition } from '../mappings/additions';
import { ColumnSelect } from '../mappings/column-select';

export interface FieldsProps<T> {
  part: T;
  isNew: boolean;
  /** With `nodeEdits` applied. */
  mapping: Mapping;
  ontology: Ontology;
  /** The other mappings that feed the vault. */
  others: Mapping[];
  nodeEdits: MappingEdit[];
  onChange(part: T, nodeEdits?: MappingEdit[]): void;
}

const BELOW = { inputWrapperOrder: ['label', 'input', 'description'] as ('label' | 'input' | 'description')[] };
const NEW_NODE = '\0';

export const possibleHubs = (mapping: Mapping, ontology: Ontology): string[] =>
  mapping.nodes.map(({ id }) => id).filter((id) => !whyNoHub(mapping, id, ontology));

const nodeOptions = (mapping: Mapping, ids: readonly string[]): { value: string; label: string }[] =>
  ids.map((id) => ({ value: id, label: `${id} (${entityOf(mapping, id)})` }));

function ColumnsInput({
  mapping,
  ...props
}: {
  mapping: Mapping;
  label: string;
  description?: string;
  value: string[];
  onChange(columns: string[]): void;
}): ReactElement {
  return (
    <MultiSelect
      searchable
      limit={200}
      comboboxProps={{ keepMounted: false }}
      data={distinct([...namesOf(mapping.columns), ...(mapping.melt ? MELTED_NAMES : [])])}
      {...BELOW}
      {...props}
    />
  );
}

function LoadInput<T extends Parent>({ part, onChange }: FieldsProps<T>): ReactElement {
  return (
    <NativeSelect
      label="Load"
      description={
        part.load === 'full'
          ? 'An effectivity satellite records when a key appears, goes missing and comes back.'
          : 'Nothing is inferred from a key’s absence.'
      }
      {...BELOW}
      data={[
        { value: 'delta', label: 'Delta: a batch has some of the keys' },
        { value: 'full', label: 'Full: each batch has every key' },
      ]}
      value={part.load ?? 'delta'}
      onChange={({ target }) => onChange({ ...part, load: target.value as Parent['load'] })}
    />
  );
}

/** A mapping that feeds the graph offers only its nodes, since another node would change the graph. */
export function HubFields(props: FieldsProps<Hub>): ReactElement {
  const { part, isNew, mapping, ontology, nodeEdits, onChange } = props;
  const ownsNodes = mapping.graph === false;
  const added = nodeEdits.find((edit) => edit.op === 'add_node');
  const before = { ...mapping, nodes: mapping.nodes.filter(({ id }) => id !== added?.node) };
  const free = possibleHubs(before, ontology).filter((id) => !mapping.vault?.hubs.some(({ node }) => node === id));
  const entities = ownsNodes ? ontology.entities.filter(({ key }) => key?.length) : [];
  const node = nodeWithId(mapping, part.node);
  const addNode = (entity: Entity): void => {
    const addition = nodeAddition(entity, before);
    const guesses = (entity.key ?? []).flatMap((property): MappingEdit[] => {
      const column = findColumn(mapping.columns, property)?.name;
      return column ? [{ op: 'map_property', node: addition.node, property, column }] : [];
    });
    onChange({ ...part, node: addition.node }, [addition, ...guesses]);
  };
  return (
    <>
      <NativeSelect
        label="Hub of"
        disabled={!isNew}
        description={isNew && free.length + entities.length === 0 && 'Each node with a key is a hub already.'}
        {...BELOW}
        data={[
          { value: '', label: 'Choose…', disabled: true },
          ...nodeOptions(mapping, isNew ? free : [part.node]),
          ...entities.map(({ name }) => ({ value: NEW_NODE + name, label: name })),
        ]}
        value={added ? NEW_NODE + added.entity : part.node}
        onChange={({ target: { value } }) =>
          value.startsWith(NEW_NODE)
            ? addNode(named(entities, value.slice(1)) as Entity)
            : onChange({ ...part, node: value }, [])
        }
      />
      {ownsNodes &&
        node &&
        named(ontology.entities, node.entity)?.key?.map((property) => (
          <ColumnSelect
            key={property}
            label={`Column for ${property}`}
            columns={mapping.columns}
            value={own(node.properties, property)?.column}
            placeholder={own(node.properties, property)?.formula ?? 'Not mapped'}
            onChange={(column) =>
              onChange(part, [
                ...nodeEdits,
                column
                  ? { op: 'map_property', node: node.id, property, column }
                  : { op: 'unmap_property', node: node.id, property },
              ])
            }
          />
        ))}
      <LoadInput {...props} />
      <Checkbox
        label="The key may be blank"
        description="A link’s row with a blank key then points at the unknown ghost record, not the error one."
        checked={part.expectNullKey ?? false}
        onChange={({ target }) => onChange({ ...part, expectNullKey: target.checked || undefined })}
      />
    </>
  );
}

type LinkClaim = Extract<Claim, { kind: 'link' }>;

export function LinkFields(props: FieldsProps<Link>): ReactElement {
  const { part, mapping, ontology, others, onChange } = props;
  const nodes = distinct([...possibleHubs(mapping, ontology), ...part.hubs]);
  const existing = others.flatMap(claimsOf).filter((claim) => claim.kind === 'link');
  const sharing = (name: string): LinkClaim[] => existing.filter(({ table }) => table === vaultTableName('link', name));
  const entitiesOf = (claim: LinkClaim): string[] => claim.part.hubs.map((node) => entityOf(claim.mapping, node));
  const [shared] = sharing(part.name);
  const rename = (name: string): void => {
    const [model] = sharing(name);
    if (!model) {
      onChange({ ...part, name, roles: shared ? undefined : part.roles });
      return;
    }
    const hubs: string[] = [];
    for (const entity of entitiesOf(model))
      hubs.push(...nodes.filter((id) => entityOf(mapping, id) === entity && !hubs.includes(id)).slice(0, 1));
    onChange({ ...part, name, hubs, roles: rolesOf(sharing(name)), dependentChildren: model.part.dependentChildren });
  };
  return (
    <>
      <Autocomplete
        label="Name"
        description={
          shared
            ? `Shared with ${quoted(shared.mapping.name)}. Its hubs are ${listed(entitiesOf(shared))}, in that order.`
            : existing.length > 0 && 'Choose an existing link to feed it from here too.'
        }
        {...BELOW}
        data={distinct(existing.map((claim) => claim.part.name))}
        value={part.name}
        onChange={rename}
      />
      <MultiSelect
        label="Hubs, in order"
        description={nodes.length < 2 && 'A link needs two hubs. Add those first.'}
        {...BELOW}
        data={nodeOptions(mapping, nodes)}
        value={part.hubs}
        onChange={(hubs) =>
          onChange({ ...part, hubs, roles: shared || hubs.length === part.roles?.length ? part.roles : undefined })
        }
      />
      <ColumnsInput
        label="Dependent children"
        description="Columns that tell apart several links between the same hubs, such as a line number."
        mapping={mapping}
        value={part.dependentChildren ?? []}
        onChange={(columns) => onChange({ ...part, dependentChildren: columns.length ? columns : undefined })}
      />
      <LoadInput {...props} />
    </>
  );
}

export function ReferenceFields<T extends Reference>({ part, mapping, onChange }: FieldsProps<T>): ReactElement {
  return (
    <>
      <TextInput label="Name" value={part.name} onChange={({ target }) => onChange({ ...part, name: target.value })} />
      <ColumnsInput
        label="Columns"
        mapping={mapping}
        value={part.columns}
        onChange={(columns) => onChange({ ...part, columns })}
      />
    </>
  );
}

const SATELLITE_MEANINGS: Record<SatelliteType, string> = {
  descriptive: 'One row for a key, each time its values change.',
  'multi-active-standard': 'All the rows of every batch.',
  'multi-active-delta': 'All of a key’s rows, each time any of them changes.',
};

export function SatelliteFields(props: FieldsProps<Satellite>): ReactElement {
  const { part, mapping, ontology, onChange } = props;
  const { type = 'descriptive' } = part;
  const parents = [
    ...nodeOptions(mapping, possibleHubs(mapping, ontology)),
    ...(mapping.vault?.links ?? []).map(({ name }) => ({ value: name, label: `${name} (link)` })),
  ];
  if (parents.length === 0)
    return <Text>A satellite describes a hub or a link, and this mapping has none. Add a hub first.</Text>;
  return (
    <>
      <NativeSelect
        label="Describes"
        data={parents}
        value={part.parent}
        onChange={({ target }) => onChange({ ...part, parent: target.value })}
      />
      <ReferenceFields {...props} />
      <NativeSelect
        label="Type"
        description={SATELLITE_MEANINGS[type]}
        {...BELOW}
        data={SATELLITE_TYPES.map((value) => ({ value, label: capitalised(SATELLITE_NAMES[value]) }))}
        value={type}
        onChange={({ target }) => onChange({ ...part, type: target.value as SatelliteType, sequence: undefined })}
      />
      {type === 'multi-active-delta' && (
        <ColumnSelect
          label="Sequence"
          placeholder="The column that orders a key’s rows"
          columns={mapping.columns}
          value={part.sequence}
          onChange={(column) => onChange({ ...part, sequence: column ?? undefined })}
        />
      )}
    </>
  );
}
