import { Badge, Group, Stack, Table, Text, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { Pager } from '~/app/ui/list-controls';
import { own } from '~/engine/model/collections';
import type { Column, Values } from '~/engine/model/mapping';
import { findColumn } from '~/engine/model/names';
import type { Owner } from '~/engine/model/ontology';
import { named, type Property } from '~/engine/model/ontology';
import { PAGE_SIZE } from '~/engine/model/paging';
import { ColumnSelect, samplesOf } from './column-select';

interface ValueTableProps {
  /** What the rows belong to, for people who cannot see the heading. */
  label: string;
  owner: Owner | undefined;
  values: Values;
  columns: readonly Column[];
  /** Hides the unmapped properties but these, for a node that only finds. */
  only?: readonly string[];
  onMap(property: string, column: string | null): void;
}

/** A row for each property of an entity or relationship: its type, its column and that column's samples. */
export function ValueTable({ label, owner, values, columns, only, onMap }: ValueTableProps): ReactElement | null {
  const [search, setSearch] = useState('');
  const [page, setPage] = useState(1);
  const properties = owner?.properties ?? [];
  const vanished = Object.keys(values).filter((name) => !named(properties, name));
  const all: (Partial<Property> & { name: string })[] = [
    ...vanished.map((name) => ({ name })),
    ...properties.filter(({ name }) => !only || only.includes(name) || own(values, name)),
  ];
  const rows = all.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));
  if (all.length === 0) return null;
  return (
    <Stack gap={6}>
      {all.length > PAGE_SIZE && (
        <TextInput
          type="search"
          aria-label={`Find a property of ${label}`}
          placeholder="Find a property"
          value={search}
          onChange={({ target }) => {
            setSearch(target.value);
            setPage(1);
          }}
        />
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
            <Table.Th w="36%">Property</Table.Th>
            <Table.Th w="33%">Column</Table.Th>
            <Table.Th>Samples</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map(({ name, type, required, description }) => {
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
                  <ColumnSelect
                    aria-label={`Column for ${label}.${name}`}
                    columns={columns}
                    value={column}
                    error={!type}
                    onChange={(next) => (next ?? column) && onMap(name, next)}
                  />
                </Table.Td>
                <Table.Td c="dimmed" className="cell" fz="xs">
                  {column && samplesOf(findColumn(columns, column))}
                </Table.Td>
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
      <Pager total={rows.length} page={page} onChange={setPage} />
    </Stack>
  );
}
