import { Anchor, Box, Checkbox, Group, Loader, MultiSelect, NativeSelect, Stack, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { useCommand } from '~/app/ui/commands';
import { formatTime } from '~/app/ui/format';
import { Problem, Sentences } from '~/app/ui/messages';
import { distinct } from '~/engine/model/collections';
import { columnsIn } from '~/engine/model/column-uses';
import type { Draft } from '~/engine/model/draft';
import { mappedValues } from '~/engine/model/mapped-values';
import { findColumn } from '~/engine/model/names';
import { namesOf } from '~/engine/model/ontology';
import type { PreviewRequest } from '~/engine/model/preview';
import { counted, formatCount } from '~/engine/model/wording';
import { useSession } from '../shell/session';
import { Distribution } from './distribution';
import { PreviewTable } from './preview-table';

const RECORDS = [
  { value: 'all', label: 'All records' },
  { value: 'included', label: 'Included' },
  { value: 'excluded', label: 'Excluded' },
  { value: 'unreadable', label: 'Unreadable' },
];
const USUAL_COLUMNS = 3;

interface PreviewPanelProps {
  draft: Draft;
  /** The one value to show; without it, all. */
  path?: string;
}

/** The columns that a formula reads or, where nothing is mapped yet, the first few. */
function usualColumns({ draft: { mapping }, path }: PreviewPanelProps): string[] {
  const values = mappedValues(mapping).filter((one) => (path ? one.path === path : one.path !== 'filter'));
  if (values.length === 0) return namesOf(mapping.columns).slice(0, USUAL_COLUMNS * 2);
  const read = path && values[0]?.value.formula ? columnsIn(values[0].value) : [];
  return distinct(read.flatMap((name) => findColumn(mapping.columns, name)?.name ?? [])).slice(0, USUAL_COLUMNS);
}

function LivePreview({ draft, path }: PreviewPanelProps): ReactElement {
  const [options, setOptions] = useState<Partial<PreviewRequest> & { file?: number }>({});
  const set = (change: typeof options): void => setOptions({ ...options, ...change });
  const { columns = usualColumns({ draft, path }), records = 'all', isUnique = false } = options;
  const { result, problem, isPending } = useCommand('previewDraft', { ...options, draft, path, columns });
  return (
    <Stack gap="xs" component="section" aria-label="Preview" aria-busy={isPending} miw={0}>
      <Group gap="xs">
        {result && result.files.length > 1 && (
          <NativeSelect
            size="xs"
            aria-label="File"
            maw={230}
            data={result.files
              .map(({ name, snapshotTime }, index) => ({
                value: `${index}`,
                label: `${name} (${formatTime(snapshotTime)})`,
              }))
              .toReversed()}
            value={`${options.file ?? result.file}`}
            onChange={({ target }) => set({ file: Number(target.value) })}
          />
        )}
        {result && result.melted.length > 0 && (
          <NativeSelect
            size="xs"
            aria-label="Melted column"
            maw={180}
            data={result.melted}
            value={options.melted}
            onChange={({ target }) => set({ melted: target.value })}
          />
        )}
        <NativeSelect
          size="xs"
          aria-label="Records"
          data={RECORDS}
          value={records}
          onChange={({ target }) => set({ records: target.value as PreviewRequest['records'] })}
        />
        <MultiSelect
          size="xs"
          aria-label="Columns to show"
          placeholder="Show a column…"
          flex={1}
          miw={180}
          searchable
          limit={100}
          maxValues={100}
          comboboxProps={{ keepMounted: false }}
          data={distinct(namesOf(draft.mapping.columns))}
          value={columns}
          onChange={(chosen) => set({ columns: chosen })}
        />
        <Checkbox
          size="xs"
          label="Unique values only"
          checked={isUnique}
          onChange={({ target }) => set({ isUnique: target.checked })}
        />
        <Box w={16}>{isPending && <Loader size="xs" />}</Box>
      </Group>
      <Problem message={problem} />
      {result && (
        <>
          {result.problems.length > 0 && (
            <Sentences items={result.problems.map((line) => `Left out: ${line}`)} shown={3} />
          )}
          <Text size="xs" c="dimmed">
            {result.rows.length < result.matching && `The first ${result.rows.length} of `}
            {counted(result.matching, isUnique ? 'unique row' : 'record')} in{' '}
            {result.rowsRead < result.totalRows && `the first ${formatCount(result.rowsRead)} of `}
            {counted(result.totalRows, 'row')} of {result.files[result.file]?.name}.{' '}
            {result.rowsRead < result.totalRows && (
              <Anchor component="button" type="button" size="xs" onClick={() => set({ readsAll: true })}>
                Read the whole file
              </Anchor>
            )}
          </Text>
          <Group align="flex-start" wrap="nowrap">
            <Box flex={1} miw={0}>
              <PreviewTable {...result} isUnique={isUnique} />
            </Box>
            {result.distribution.length > 0 && <Distribution bars={result.distribution} />}
          </Group>
        </>
      )}
    </Stack>
  );
}

/** Real rows through a draft, saved or not. */
export function PreviewPanel(props: PreviewPanelProps): ReactElement {
  return useSession().can('data', 'read') ? (
    <LivePreview {...props} />
  ) : (
    <Text c="dimmed">A preview needs read access to data.</Text>
  );
}
