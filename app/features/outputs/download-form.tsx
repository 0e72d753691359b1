import { Button, Group, NativeSelect, Paper, Stack, Text, TextInput } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { EXPORT_FORMATS, type ExportFormat } from '~/engine/model/export';
import { useApiLink } from '../shell/api-link';

const TABLES = 'with the vault’s tables';

const FORMATS: Record<ExportFormat, [label: string, meaning: string]> = {
  parquet: ['Parquet', `A typed table for each entity, relationship and event, ${TABLES}.`],
  csv: [
    'CSV',
    `A table for each type, ${TABLES}. Text that a spreadsheet would run as a formula gets an apostrophe in front.`,
  ],
  jsonl: ['JSON Lines', `One file each of nodes, edges and events, ${TABLES}.`],
  neo4j: ['Neo4j import files', 'Unpack it, and in its folder run: neo4j-admin database import full @import.args'],
  graphml: ['GraphML', 'One file for Gephi, yEd or NetworkX.'],
  ntriples: ['N-Triples', 'RDF in the terms of the ontology’s Turtle export.'],
};

export function DownloadForm({ version }: { version: number }): ReactElement {
  const [format, setFormat] = useState<ExportFormat>('parquet');
  const [time, setTime] = useState('now');
  const [day, setDay] = useState('');
  const link = useApiLink()('/graph/export', {
    format,
    version: `${version}`,
    ...(time !== 'history' && { asOf: time === 'day' ? day : time }),
  });
  const isReady = time !== 'day' || /^\d{4}-\d\d-\d\d$/.test(day);
  return (
    <Paper p="md">
      <Stack gap="xs">
        <Group align="flex-end" gap="xs">
          <NativeSelect
            label="Format"
            data={EXPORT_FORMATS.map((value) => ({ value, label: FORMATS[value][0] }))}
            value={format}
            onChange={({ target }) => setFormat(target.value as ExportFormat)}
          />
          <NativeSelect
            label="Time"
            data={[
              { value: 'now', label: 'Current' },
              { value: 'day', label: 'As of a date' },
              { value: 'history', label: 'Full history' },
            ]}
            value={time}
            onChange={({ target }) => setTime(target.value)}
          />
          {time === 'day' && (
            <TextInput type="date" label="Date" value={day} onChange={({ target }) => setDay(target.value)} />
          )}
          <Button
            component="a"
            href={isReady ? link : undefined}
            download
            disabled={!isReady}
            variant="default"
            leftSection={<IconDownload size={14} />}
          >
            Download
          </Button>
        </Group>
        <Text size="xs" c="dimmed">
          {FORMATS[format][1]}
        </Text>
      </Stack>
    </Paper>
  );
}
