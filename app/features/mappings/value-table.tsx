import { Badge, Group, SegmentedControl, Stack, Table, Text, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Pager } from '~/app/ui/list-controls';
import { own } from '~/engine/model/collections';
import type { Value, Values } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { findColumn } from '~/engine/model/names';
import type { Owner } from '~/engine/model/ontology';
import { named, type Property } from '~/engine/model/ontology';
import { PAGE_SIZE } from '~/engine/model/paging';
import { samplesOf } from './column-select';
import type { StepProps } from './step';
import { ValueInput } from './value-input';

interface ValueTableProps {
  /** What the rows belong to, for people who cannot see the heading. */
  label: string;
  owner: Owner | undefined;
  values: Values;
  step: StepProps;
  /** The place of `values` in the mapping. */
  path: string;
  /** Hides the unmapped properties but these, for a node that only finds. */
  only?: readonly string[];
  editFor(property: string, value: Value | null): MappingEdit;
  extra?(property: string): ReactNode;
}

/** So few need no search. */
const FEW = 3;

/** A row for each property of an entity or relationship: its type, its column or formula, and samples. */
export function ValueTable({
  label,
  owner,
  values,
  step,
  path,
  only,
  editFor,
  extra,
}: ValueTableProps): ReactElement | null {
  const [search, setSearch] = useState('');
  const [shown, setShown] = useState('All');
  const [page, setPage] = useState(1);
  const properties = owner?.properties ?? [];
  const vanished = Object.keys(values).filter((name) => !named(properties, name));
  const all: (Partial<Property> & { name: string })[] = [
    ...vanished.map((name) => ({ name })),
    ...properties.filter(({ name }) => !only || only.includes(name) || own(values, name)),
  ];
  const rows = all
    .filter(({ name }) =>
      [name, own(values, name)?.column].join('\n').toLowerCase().includes(search.trim().toLowerCase()),
    )
    .filter(({ name }) => shown !== (own(values, name) ? 'Unmapped' : 'Mapped'));
  const start = Math.min(page - 1, Math.max(Math.ceil(rows.length / PAGE_SIZE) - 1, 0)) * PAGE_SIZE;
  if (all.length === 0) return null;
  return (
    <Stack gap={6}>
      {all.length > FEW && (
        <Group gap="xs" px={4}>
          <TextInput
            type="search"
            size="xs"
            aria-label={`Find a property of ${label}`}
            placeholder="Find a property"
            leftSection={<IconSearch size={14} />}
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
          <SegmentedControl
            size="xs"
            aria-label={`Properties of ${label} to show`}
            data={['All', 'Mapped', 'Unmapped']}
            value={shown}
            onChange={setShown}
          />
        </Group>
      )}
      <Table
        layout="fixed"
        withRowBorders={false}
        verticalSpacing={3}
        horizontalSpacing={4}
        aria-label={`Properties of ${label}`}
      >
        <Table.Thead>
          <Table.Tr>
            <Table.Th w="30%">Property</Table.Th>
            <Table.Th w="44%">Column or formula</Table.Th>
            <Table.Th>Samples</Table.Th>
            {extra && <Table.Th w={42}>Rules</Table.Th>}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.slice(start, start + PAGE_SIZE).map(({ name, type, required, description }) => {
            const column = own(values, name)?.column;
            return (
              <Table.Tr key={name}>
                <Table.Td title={description}>
                  <Group gap={6} wrap="nowrap">
                    <Text truncate>{name}</Text>
                    <Text size="xs" c="dimmed">
                      {type}
                    </Text>
                    {owner?.key?.includes(name) && <Badge size="sm">key</Badge>}
                    {required && (
                      <Badge size="sm" color="gray">
                        required
                      </Badge>
                    )}
                    {!type && (
                      <Badge size="sm" color="red">
                        not in the ontology
                      </Badge>
                    )}
                  </Group>
                </Table.Td>
                <Table.Td>
                  <ValueInput
                    step={step}
                    error={!type}
                    slot={{
                      name: `${label}.${name}`,
                      path: `${path}.${name}`,
                      type,
                      value: own(values, name),
                      editFor: (value) => editFor(name, value),
                    }}
                  />
                </Table.Td>
                <Table.Td c="dimmed" className="cell" fz="xs">
                  {column && samplesOf(findColumn(step.mapping.columns, column))}
                </Table.Td>
                {extra && <Table.Td>{type && extra(name)}</Table.Td>}
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
      {rows.length === 0 && (
        <Text c="dimmed" px={4}>
          No property matches.
        </Text>
      )}
      <Pager total={rows.length} page={start / PAGE_SIZE + 1} onChange={setPage} />
    </Stack>
  );
}
