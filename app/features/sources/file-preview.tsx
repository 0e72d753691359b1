import { Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { DataTable } from '~/app/ui/data-table';
import { QueryPager } from '~/app/ui/list-controls';
import { Section } from '~/app/ui/page';
import type { TableRow } from '~/engine/intake/preview';
import type { StagedTable } from '~/engine/model/table';

const DELIMITER_NAMES: Record<string, string> = { ',': 'commas', ';': 'semicolons', '\t': 'tabs', '|': 'bars' };

export interface Preview {
  name: string;
  table: StagedTable;
  rows: TableRow[];
}

export function FilePreview({ name, table, rows }: Preview): ReactElement {
  const { encoding, delimiter, headerRow } = table.layout;
  const columns = table.columns.map((column, index) => ({
    title: column.header.trim() || column.name,
    cell: ({ cells }: TableRow) => cells[index],
  }));
  return (
    <Section title={`Preview of ${name}`}>
      <Text size="xs" c="dimmed">
        {[
          `Read as ${encoding.toUpperCase()}, separated by ${DELIMITER_NAMES[delimiter] ?? delimiter}.`,
          ...table.warnings,
        ].join(' ')}
      </Text>
      <DataTable
        label="Preview"
        rows={rows}
        empty="There are no records here."
        columns={[
          { title: 'Row', isNumber: true, width: 50, cell: ({ row }) => <Text c="dimmed">{row}</Text> },
          ...columns,
        ]}
      />
      <QueryPager total={table.lastRow - headerRow} />
    </Section>
  );
}
