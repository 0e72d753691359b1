import { Drawer, Mark, Stack } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from '~/app/ui/data-table';
import { Problem, Sentences } from '~/app/ui/messages';
import { Section } from '~/app/ui/page';
import type { StagedTable } from '~/engine/model/table';
import { quoted } from '~/engine/model/wording';
import type { RecordRow } from '~/engine/query/records';
import type { PlacedFile } from '~/services/sources/read-sources';

export const describeError = ({ mapping, column, value, message }: RecordRow['errors'][number]): string =>
  `${column ? `${column}${value ? ` is ${quoted(value)}` : ''}: ` : ''}${message} (${mapping})`;

function Fields({
  title,
  table,
  cell,
}: {
  title: string;
  table: StagedTable;
  cell(index: number, name: string): ReactNode;
}): ReactElement {
  return (
    <Section title={title}>
      <DataTable
        label={title}
        rows={[...table.columns.entries()]}
        columns={[
          {
            title: 'Field',
            width: '40%',
            cell: ([, { header, name }]) => (table.isPrepared ? name : header.trim() || name),
          },
          { title: 'Value', wraps: true, cell: ([index, { name }]) => cell(index, name) },
        ]}
      />
    </Section>
  );
}

interface RecordViewProps {
  record: RecordRow;
  file: PlacedFile;
  lock: ReactNode;
  onClose(): void;
}

export function RecordView({
  record: { row, source, processed, failure, errors },
  file,
  lock,
  onClose,
}: RecordViewProps): ReactElement {
  const { staged, table, validation } = file;
  const came = new Set(source.map((text) => text.trim()));
  return (
    <Drawer opened title={`Row ${row} of ${file.name}`} size="lg" onClose={onClose}>
      <Stack gap="sm">
        {lock}
        <Problem title="This row is rejected" message={failure ?? undefined} />
        <Section title="Validation errors">
          <Sentences
            items={
              errors.length
                ? errors.map(describeError)
                : [validation ? 'None found.' : 'The file has not been validated.']
            }
          />
        </Section>
        <Fields title="Source fields" table={staged} cell={(index) => source[index]} />
        {!failure && (
          <Fields
            title="Processed fields"
            table={table}
            cell={(index) =>
              !processed[index] || came.has(processed[index].trim()) ? (
                processed[index]
              ) : (
                <Mark title="Not in the source">{processed[index]}</Mark>
              )
            }
          />
        )}
      </Stack>
    </Drawer>
  );
}
