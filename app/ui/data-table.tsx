import { Paper, Table } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';

export interface DataColumn<Row> {
  title: ReactNode;
  cell(row: Row): ReactNode;
  isNumber?: boolean;
  width?: number | string;
  /** Lets long text wrap; other cells are cut off. */
  wraps?: boolean;
}

interface DataTableProps<Row> {
  label: string;
  columns: (DataColumn<Row> | false)[];
  rows: readonly Row[];
  /** Needed only where rows hold state, such as an input. */
  keyOf?(row: Row): string;
  empty?: string;
}

export function DataTable<Row>({
  label,
  rows,
  keyOf,
  empty = 'Nothing matches.',
  ...props
}: DataTableProps<Row>): ReactElement {
  const columns = props.columns
    .filter((column) => column !== false)
    .map((column, position) => ({ ...column, position }));
  return (
    <Paper style={{ overflowX: 'auto' }} tabIndex={0} role="group" aria-label={`${label}, scrollable`}>
      <Table aria-label={label}>
        <Table.Thead bg="var(--panel)">
          <Table.Tr>
            {columns.map(({ position, title, isNumber, width }) => (
              <Table.Th key={position} ta={isNumber ? 'right' : undefined} w={width}>
                {title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={keyOf?.(row) ?? index}>
              {columns.map(({ position, cell, isNumber, wraps }) => (
                <Table.Td
                  key={position}
                  ta={isNumber ? 'right' : undefined}
                  className={wraps ? 'wraps' : 'cell'}
                  miw={wraps ? 160 : undefined}
                >
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
          {rows.length === 0 && (
            <Table.Tr>
              <Table.Td colSpan={columns.length} c="dimmed" ta="center" py="lg">
                {empty}
              </Table.Td>
            </Table.Tr>
          )}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
