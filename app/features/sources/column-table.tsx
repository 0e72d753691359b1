import { Button, Checkbox, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { DataTable } from '~/app/ui/data-table';
import { Pager } from '~/app/ui/list-controls';
import { Section } from '~/app/ui/page';
import { distinct } from '~/engine/model/collections';
import { columnUses } from '~/engine/model/column-uses';
import type { Mapping } from '~/engine/model/mapping';
import { findColumn } from '~/engine/model/names';
import { namesOf } from '~/engine/model/ontology';
import { type ColumnSummary, fileColumnFor } from '~/engine/model/table';
import type { PartChoice } from '../vault/part-dialog';

const PER_PAGE = 100;

interface ColumnTableProps {
  columns: ColumnSummary[];
  mappings: Mapping[];
  /** Absent for those who may not edit mappings. */
  onMap?(choice: PartChoice): void;
}

export function ColumnTable({ columns, mappings, onMap }: ColumnTableProps): ReactElement {
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const [page, setPage] = useState(1);
  const uses = Map.groupBy(
    mappings.flatMap((mapping) =>
      columnUses(mapping).map((use) => ({ ...use, own: findColumn(mapping.columns, use.column) })),
    ),
    ({ own }) => own && fileColumnFor(columns, own),
  );
  const all = namesOf(columns);
  const toggle = (name: string): void => setChosen(new Set(all.filter((one) => chosen.has(one) !== (one === name))));
  const mapTo = (kind: PartChoice['kind'], label: string): ReactElement => (
    <Button variant="default" disabled={chosen.size === 0} onClick={() => onMap?.({ kind, columns: [...chosen] })}>
      {label}
    </Button>
  );
  return (
    <Section
      title="Columns"
      actions={
        onMap && (
          <>
            {mapTo('satellites', 'Map to satellite')}
            {mapTo('references', 'Map to reference table')}
          </>
        )
      }
    >
      <DataTable<ColumnSummary>
        label="Columns"
        rows={columns.slice((page - 1) * PER_PAGE, page * PER_PAGE)}
        keyOf={({ name }) => name}
        empty="This source has no files yet."
        columns={[
          onMap !== undefined && {
            title: (
              <Checkbox
                size="xs"
                aria-label="Select all columns"
                checked={all.length > 0 && chosen.size === all.length}
                indeterminate={chosen.size > 0 && chosen.size < all.length}
                onChange={() => setChosen(new Set(chosen.size ? [] : all))}
              />
            ),
            width: 32,
            cell: ({ name }) => (
              <Checkbox
                size="xs"
                aria-label={`Select ${name}`}
                checked={chosen.has(name)}
                onChange={() => toggle(name)}
              />
            ),
          },
          { title: 'Column', cell: ({ name, header }) => <span title={header}>{name}</span> },
          { title: 'Type', cell: ({ type }) => type },
          {
            title: 'Samples',
            cell: ({ samples }) => (
              <Text c="dimmed" truncate maw={180}>
                {samples.join(' · ')}
              </Text>
            ),
          },
          {
            title: 'Feeds',
            cell(column) {
              const targets = distinct(uses.get(column)?.map(({ target }) => target) ?? []).join(', ');
              return <span title={targets}>{targets}</span>;
            },
          },
        ]}
      />
      <Pager total={columns.length} size={PER_PAGE} page={page} onChange={setPage} />
    </Section>
  );
}
