import { Alert, Button, Checkbox, FileButton, Group, NativeSelect, Text, TextInput } from '@mantine/core';
import { IconPencil, IconTrash, IconUpload } from '@tabler/icons-react';
import { type ReactElement, useRef, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { DataTable } from '~/app/ui/data-table';
import { IconButton } from '~/app/ui/icon-button';
import { Pager } from '~/app/ui/list-controls';
import { Problem } from '~/app/ui/messages';
import { Section } from '~/app/ui/page';
import { uploadFile } from '~/app/ui/upload';
import type { Draft } from '~/engine/model/draft';
import { COLUMN_TYPES, type ColumnType } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { normaliseName, withoutExtension } from '~/engine/model/names';
import { named } from '~/engine/model/ontology';
import { PAGE_SIZE } from '~/engine/model/paging';
import { counted, listed, quoted } from '~/engine/model/wording';
import { newColumns } from '~/engine/suggest/new-columns';
import { samplesOf } from './column-select';
import type { StepProps } from './step';

export interface ColumnsProps extends StepProps {
  isSourceKnown: boolean;
  attachment: Draft['attachment'];
  onAttach(attachment: Draft['attachment']): void;
  /** Given while the mapping is being created. */
  onAutomap?(): void;
}

function AddByHand({ mapping, edit }: StepProps): ReactElement {
  const [header, setHeader] = useState('');
  const name = normaliseName(header);
  const isTaken = named(mapping.columns, name) !== undefined;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        edit({ op: 'add_column', column: { name, displayName: header.trim(), type: 'text' } });
        setHeader('');
      }}
    >
      <Group gap="xs" align="flex-start">
        <TextInput
          aria-label="New column"
          placeholder="A header, as the file has it"
          w={240}
          value={header}
          error={isTaken && 'The mapping has that column'}
          onChange={({ target }) => setHeader(target.value)}
        />
        <Button type="submit" variant="default" h={36} disabled={!name || isTaken}>
          Add column
        </Button>
      </Group>
    </form>
  );
}

function RenameDialog({
  column,
  edit,
  onClose,
}: Pick<StepProps, 'edit'> & { column: string; onClose(): void }): ReactElement {
  const [header, setHeader] = useState('');
  const rename = (): void => {
    if (!normaliseName(header)) return;
    edit({ op: 'rename_column', column, name: normaliseName(header), displayName: header.trim() });
    onClose();
  };
  return (
    <Confirm title={`Rename ${quoted(column)}`} action="Rename column" onConfirm={rename} onCancel={onClose}>
      <TextInput
        label="Its header in newer files"
        description="Older files keep loading under the old name."
        required
        data-autofocus
        value={header}
        onChange={({ target }) => setHeader(target.value)}
      />
    </Confirm>
  );
}

export function Columns(props: ColumnsProps): ReactElement {
  const { mapping, edit, attachment, onAttach, onAutomap, isSourceKnown } = props;
  const [runsAutomap, setRunsAutomap] = useState(true);
  const work = useWork({ inline: true, reloads: false });
  const resetPicker = useRef<() => void>(null);
  const [page, setPage] = useState(1);
  const [renaming, setRenaming] = useState<string>();

  const detect = async (from: { fileId: string } | { source: string }): Promise<void> => {
    const found = await send('detectColumns', from);
    const { columns, skipped } = newColumns(mapping, found);
    edit(...columns.map((column): MappingEdit => ({ op: 'add_column', column })));
    const odd = skipped
      .filter(({ reason }) => reason.includes('by hand'))
      .map(({ header, reason }) => `Skipped ${quoted(header)}: ${reason}.`);
    if (found.length && runsAutomap) onAutomap?.();
    notify(
      found.length
        ? [`Added ${counted(columns.length, 'column')}.`, ...odd.slice(0, 3)].join(' ')
        : 'The source has no file yet.',
    );
  };
  const attach = (file: File | null): unknown =>
    file &&
    work.run(async () => {
      resetPicker.current?.();
      const { id, name, fits } = await uploadFile(file);
      edit({
        op: 'set',
        name: mapping.name || withoutExtension(name),
        source: mapping.source || fits[0] || withoutExtension(name),
      });
      onAttach({ id, name });
      await detect({ fileId: id });
    });

  return (
    <Section
      title="Columns"
      actions={
        <>
          {onAutomap && (
            <Checkbox label="Run automap" checked={runsAutomap} onChange={() => setRunsAutomap(!runsAutomap)} />
          )}
          {isSourceKnown && (
            <Button
              variant="default"
              disabled={work.isPending}
              onClick={() => work.run(() => detect({ source: mapping.source.trim() }))}
            >
              Detect from the source
            </Button>
          )}
          <FileButton onChange={attach} resetRef={resetPicker}>
            {({ onClick }) => (
              <Button
                variant="default"
                leftSection={<IconUpload size={14} />}
                loading={work.isPending}
                onClick={onClick}
              >
                Detect from a file
              </Button>
            )}
          </FileButton>
        </>
      }
    >
      <Problem message={work.problem?.message} />
      {attachment && (
        <Alert p="xs">
          <Group justify="space-between" wrap="nowrap">
            <Text className="wraps">
              Saving adds {attachment.name} to {isSourceKnown ? 'the existing' : 'the new'} source{' '}
              {quoted(mapping.source)}.
            </Text>
            <Button variant="subtle" h={24} style={{ flexShrink: 0 }} onClick={() => onAttach(undefined)}>
              Use only as a sample
            </Button>
          </Group>
        </Alert>
      )}
      <DataTable
        label="Columns"
        rows={mapping.columns.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)}
        empty="No columns yet. Detect them from a file, or add them below."
        columns={[
          {
            title: 'Column',
            cell: ({ name, displayName, formerNames }) => (
              <>
                <Text truncate>{name}</Text>
                <Text truncate size="xs" c="dimmed">
                  {[displayName !== name && displayName, formerNames && `formerly ${listed(formerNames)}`]
                    .filter(Boolean)
                    .join(' · ')}
                </Text>
              </>
            ),
          },
          {
            title: 'Type',
            cell: ({ name, type = 'text' }) => (
              <NativeSelect
                size="xs"
                w={96}
                aria-label={`Type of ${name}`}
                data={COLUMN_TYPES}
                value={type}
                onChange={({ target }) => edit({ op: 'update_column', column: name, type: target.value as ColumnType })}
              />
            ),
          },
          {
            title: 'Samples',
            cell: (column) => (
              <Text size="xs" c="dimmed" truncate maw={190}>
                {samplesOf(column)}
              </Text>
            ),
          },
          {
            title: 'Optional',
            cell: ({ name, optional = false }) => (
              <Checkbox
                aria-label={`${name} may be missing from a file`}
                checked={optional}
                onChange={() => edit({ op: 'update_column', column: name, optional: !optional })}
              />
            ),
          },
          {
            title: 'Actions',
            isNumber: true,
            cell: ({ name }) => (
              <>
                <IconButton label={`Rename ${name}`} icon={IconPencil} onClick={() => setRenaming(name)} />
                <IconButton
                  label={`Remove ${name}`}
                  icon={IconTrash}
                  onClick={() => edit({ op: 'remove_column', column: name })}
                />
              </>
            ),
          },
        ]}
      />
      <Pager total={mapping.columns.length} page={page} onChange={setPage} />
      <AddByHand {...props} />
      {renaming && <RenameDialog column={renaming} edit={edit} onClose={() => setRenaming(undefined)} />}
    </Section>
  );
}
