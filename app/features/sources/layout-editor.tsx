import { Box, Checkbox, Group, Loader, NativeSelect, NumberInput, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type ReactElement, useEffect, useState } from 'react';
import { send, useCommand } from '~/app/ui/commands';
import { DataTable } from '~/app/ui/data-table';
import { Problem } from '~/app/ui/messages';
import type { TableRow } from '~/engine/intake/preview';
import { distinct } from '~/engine/model/collections';
import { sameDocument } from '~/engine/model/document';
import { DELIMITER_NAMES, hasLeftOutUnits, type LayoutSettings } from '~/engine/model/layout';
import { capitalised } from '~/engine/model/wording';
import type { UploadSummary } from '~/services/sources/browse-sources';

const ENCODINGS = [
  'utf-8',
  'utf-16le',
  'utf-16be',
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'windows-1253',
  'windows-1254',
  'windows-1255',
  'windows-1256',
  'iso-8859-2',
  'iso-8859-15',
  'macintosh',
  'cp850',
  'shift_jis',
  'euc-kr',
  'gb18030',
  'big5',
];
const TYPING_MS = 400;

function FirstRows({ id }: { id: string }): ReactElement {
  const { headers = [], rows = [] } = useCommand('previewUpload', { id }).result ?? {};
  return (
    <DataTable<TableRow>
      label="First rows"
      rows={rows}
      empty="No records."
      columns={[
        { title: 'Row', isNumber: true, width: 56, cell: ({ row }) => <Text c="dimmed">{row}</Text> },
        ...headers.slice(0, 50).map((title, index) => ({ title, cell: ({ cells }: TableRow) => cells[index] })),
      ]}
    />
  );
}

interface LayoutEditorProps {
  summary: UploadSummary;
  /** With no summary, it is being read again or could not be. */
  onChange(summary: UploadSummary | undefined): void;
}

/** How an upload was read. Changing anything reads it again. */
export function LayoutEditor({ summary, onChange }: LayoutEditorProps): ReactElement {
  const { id, layout, stated = {} } = summary;
  const [settings, setSettings] = useState(stated);
  const [wanted] = useDebouncedValue(settings, TYPING_MS);
  const [problem, setProblem] = useState<string>();
  const set = (change: LayoutSettings): void => {
    setSettings({ ...settings, ...change });
    setProblem(undefined);
    onChange(undefined);
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a change of the settings reads the file again
  useEffect(() => {
    let isWanted = true;
    const reading = sameDocument(wanted, stated) ? Promise.resolve(summary) : send('restage', { id, layout: wanted });
    reading.then(
      (again) => isWanted && onChange(again),
      (error: Error) => isWanted && setProblem(error.message),
    );
    return () => {
      isWanted = false;
    };
  }, [wanted]);

  const {
    delimiter = layout.delimiter ?? '',
    encoding = layout.encoding ?? '',
    headerRow = layout.headerRow,
    sheet = layout.sheet,
  } = settings;
  return (
    <Stack gap="xs" mt="xs" component="section" aria-label={`Layout of ${summary.name}`}>
      <Group gap="xs" align="flex-end">
        {layout.sheets && (
          <NativeSelect
            size="xs"
            label="Sheet"
            maw={180}
            data={layout.sheets}
            value={sheet}
            onChange={({ target }) => set({ sheet: target.value, headerRow: undefined })}
          />
        )}
        {layout.format === 'text' && (
          <NativeSelect
            size="xs"
            label="Separator"
            data={distinct([...Object.keys(DELIMITER_NAMES), delimiter]).map((value) => ({
              value,
              label: capitalised(DELIMITER_NAMES[value] ?? value),
            }))}
            value={delimiter}
            onChange={({ target }) => set({ delimiter: target.value })}
          />
        )}
        {layout.encoding && (
          <NativeSelect
            size="xs"
            label="Encoding"
            data={distinct([...ENCODINGS, encoding])}
            value={encoding}
            onChange={({ target }) => set({ encoding: target.value })}
          />
        )}
        {(layout.format === 'text' || layout.sheets) && (
          <NumberInput
            size="xs"
            label="Header row (0: none)"
            w={130}
            min={0}
            max={10_000}
            allowDecimal={false}
            hideControls
            value={headerRow}
            onChange={(row) => typeof row === 'number' && set({ headerRow: row })}
          />
        )}
        <TextInput
          size="xs"
          label="Header prefix to drop"
          w={140}
          value={settings.dropPrefix ?? ''}
          onChange={({ target }) => set({ dropPrefix: target.value || undefined })}
        />
        <Box w={16} h={24}>
          {!problem && !sameDocument(settings, stated) && <Loader size="xs" />}
        </Box>
      </Group>
      {('keepUnits' in settings || hasLeftOutUnits(summary)) && (
        <Checkbox
          size="xs"
          label="The row under the header is a record, even if it looks like units"
          checked={settings.keepUnits ?? false}
          onChange={({ target }) => set({ keepUnits: target.checked || undefined })}
        />
      )}
      <Checkbox
        size="xs"
        label="Drop a form’s group path: household/head/age becomes age"
        checked={settings.dropPath ?? false}
        onChange={({ target }) => set({ dropPath: target.checked || undefined })}
      />
      <Problem message={problem} />
      {!problem && <FirstRows id={id} />}
    </Stack>
  );
}
