import { Mark, Text } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from '~/app/ui/data-table';
import { QueryPager } from '~/app/ui/list-controls';
import { Section } from '~/app/ui/page';
import { useQuery } from '~/app/ui/page-data';
import type { TableRow } from '~/engine/intake/preview';
import { describeLayout } from '~/engine/model/layout';
import type { StagedTable } from '~/engine/model/table';

export interface Preview {
  name: string;
  table: StagedTable;
  rows: TableRow[];
}

const reveal = (cell: HTMLElement | null): void => {
  // After the router has put a new page at its top.
  requestAnimationFrame(() => cell?.scrollIntoView({ block: 'center', inline: 'center' }));
};

export function FilePreview({ name, table, rows }: Preview): ReactElement {
  const { headerRow } = table.layout;
  const [query] = useQuery();
  const isSought = (row: number, column: string): boolean =>
    `${row}` === query.get('row') && (query.get('column') ?? '').split(', ').includes(column);
  const marked = (text: ReactNode): ReactElement => <Mark ref={reveal}>{text || ' '}</Mark>;
  const columns = table.columns.map((column, index) => ({
    title: column.header.trim() || column.name,
    cell: ({ row, cells }: TableRow) => (isSought(row, column.name) ? marked(cells[index]) : cells[index]),
  }));
  return (
    <Section title={`Preview of ${name}`}>
      <Text size="xs" c="dimmed">
        {[
          `Read as ${describeLayout(table.layout)}.`,
          ...(table.isPrepared ? ['These are the records as the importer and transformer left them.'] : []),
          ...table.warnings,
        ].join(' ')}
      </Text>
      <DataTable
        label="Preview"
        rows={rows}
        empty="There are no records here."
        columns={[
          {
            title: 'Row',
            isNumber: true,
            width: 50,
            cell: ({ row }) => (`${row}` === query.get('row') ? marked(row) : <Text c="dimmed">{row}</Text>),
          },
          ...columns,
        ]}
      />
      <QueryPager total={table.lastRow - headerRow} />
    </Section>
  );
}
