import { Autocomplete, Button, Checkbox, Group, Modal, Stack, Text } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { IconUpload } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { useNavigate } from 'react-router';
import { send, useCommand, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { useUploads } from '~/app/ui/use-uploads';
import { distinct } from '~/engine/model/collections';
import { LIMITS } from '~/engine/model/limits';
import { withoutExtension } from '~/engine/model/names';
import type { PreparerChoice } from '~/engine/model/preparer';
import { proposedTimeInName } from '~/engine/model/source';
import { counted, quoted } from '~/engine/model/wording';
import type { UploadSummary } from '~/services/sources/browse-sources';
import { choiceAmong, PreparerSelects } from '../records/preparer-selects';
import { AddSheets } from './add-sheets';
import { DateInput, type Grouping, PartsOrPeriods, ReplaceOrAdd, type SameDateChoice } from './upload-questions';
import { UploadRow } from './upload-row';

interface AddFilesProps {
  /** The source to add to; without one, the person chooses among `sourceNames` or names a new one. */
  source?: string;
  sourceNames?: string[];
  /** A file that is on the server already. */
  upload?: UploadSummary;
  /** The files hold the full history, and all that came before is excluded. */
  restates?: boolean;
  onClose(): void;
}

export function AddFiles({ source, sourceNames = [], upload, restates, onClose }: AddFilesProps): ReactElement {
  const files = useUploads(upload, source);
  const work = useWork({ inline: true });
  const navigate = useNavigate();
  const [typedName, setTypedName] = useState<string>();
  const [times, setTimes] = useState<Record<number | 'parts', string | undefined>>({ parts: undefined });
  const [chosenGrouping, setGrouping] = useState<Grouping>();
  const [onSameDate, setOnSameDate] = useState<SameDateChoice>();
  const [showsSheets, setShowsSheets] = useState(false);
  const ready = files.uploads.flatMap(({ key, summary }) => (summary ? [{ key, ...summary }] : []));
  const [first] = ready;
  const stem = withoutExtension(first?.name ?? '').replace(/^[\dT-]{10,}[_ ]*|[-_ ]*\d{4}[-_.]?\d\d[-_.]?\d\d$/, '');
  const name = source ?? typedName ?? first?.fits[0] ?? stem;
  const isExisting = sourceNames.includes(name.trim());

  const proposed = ready.map((file) => proposedTimeInName(file.name));
  const grouping = chosenGrouping ?? (distinct(proposed).length > 1 ? 'periods' : 'parts');
  const areParts = ready.length > 1 && grouping === 'parts';
  const timeOf = ({ key, name: fileName }: { key: number; name: string }): string =>
    (areParts ? (times.parts ?? proposed.find(Boolean)) : (times[key] ?? proposedTimeInName(fileName))) ?? '';
  const lacksDates =
    ready.length > 1 && !areParts && (ready.some((file) => !timeOf(file)) || distinct(ready.map(timeOf)).length < 2);
  const included = useCommand('includedFiles', { source: name.trim() }).result ?? [];
  const present = restates
    ? []
    : included.filter(({ snapshotTime }) => ready.some((file) => timeOf(file) === snapshotTime));

  const offer = useCommand('preparers', { source: name.trim(), fileIds: ready.map(({ id }) => id) });
  const [chosenPreparers, setPreparers] = useState<PreparerChoice>({});
  const preparers = choiceAmong(offer.result, chosenPreparers);
  const [validates, setValidates] = useState(false);

  const add = (): unknown =>
    work.run(async () => {
      // With its date cleared, a file counts from now whatever its name says.
      const now = new Date().toISOString().replace(/\.\d+/, '');
      const chosen = ready.map((file) => ({
        id: file.id,
        snapshotTime: timeOf(file) || (proposed.some(Boolean) ? now : undefined),
      }));
      const id = await send('addFiles', {
        source: name,
        files: chosen,
        restates,
        validates,
        ...preparers,
        onSameDate: present.length ? onSameDate : undefined,
      });
      onClose();
      navigate(`/sources/${id}`);
    });
  if (first && showsSheets)
    return <AddSheets workbook={first} sourceNames={source ? [source] : sourceNames} onClose={onClose} />;
  const title = source ? (restates ? `Restate ${quoted(source)}` : `Add files to ${quoted(source)}`) : 'Upload files';
  return (
    <Modal opened title={title} size={720} onClose={onClose} closeOnClickOutside={false}>
      <Stack gap="sm">
        {restates && (
          <Text>
            Send the full history. The {counted(included.length, 'file')} that loads read now will be excluded, and can
            be included again.
          </Text>
        )}
        <Dropzone onDrop={files.add} inputProps={{ 'aria-label': 'Files' }}>
          <Stack align="center" gap={2} py="sm">
            <IconUpload size={22} stroke={1.6} />
            <Text fw={560}>Drop files here, or click to choose</Text>
            <Text size="xs" c="dimmed">
              CSV, Excel, JSON or Parquet, gzipped or not, up to {LIMITS.fileBytes / 1024 ** 3} GB each. A source is one
              table, so they should all have the same columns.
            </Text>
          </Stack>
        </Dropzone>
        {files.uploads.map((one) => (
          <UploadRow
            key={one.key}
            upload={one}
            onRestage={(summary) => files.replace(one.key, summary)}
            onRemove={() => files.remove(one.key)}
          >
            {!areParts && (
              <DateInput
                aria-label={`Date of ${one.name}`}
                time={timeOf(one)}
                onChange={(time) => setTimes({ ...times, [one.key]: time })}
              />
            )}
          </UploadRow>
        ))}
        {ready.length === 1 && !restates && (first?.layout.sheets?.length ?? 0) > 1 && (
          <Button variant="light" onClick={() => setShowsSheets(true)}>
            Add several of its {first?.layout.sheets?.length} sheets, each to its own source
          </Button>
        )}
        {ready.length > 1 && <PartsOrPeriods value={grouping} onChange={setGrouping} />}
        {first && areParts && (
          <DateInput
            label="Date of the batch"
            time={timeOf(first)}
            onChange={(time) => setTimes({ ...times, parts: time })}
          />
        )}
        {first && (
          <Text size="xs" c={lacksDates ? 'var(--mantine-color-error)' : 'dimmed'}>
            {lacksDates
              ? 'Give each period its own date.'
              : 'The date is when the contents were true. With none, that is now.'}
          </Text>
        )}
        {first && !source && (
          <Autocomplete
            label="Source"
            description={
              isExisting
                ? `An existing source${first.fits.includes(name) ? ' that these headers fit' : ', whose columns differ from this file’s'}`
                : 'A new source'
            }
            maxLength={LIMITS.nameLength}
            data={sourceNames}
            value={name}
            onChange={setTypedName}
          />
        )}
        {first && offer.result && offer.result.importer.length + offer.result.transformer.length > 0 && (
          <PreparerSelects offer={offer.result} value={preparers} onChange={setPreparers} />
        )}
        {first && (isExisting || source || preparers.importerId) && (
          <Checkbox
            label="Validate after import"
            checked={validates}
            onChange={({ target }) => setValidates(target.checked)}
          />
        )}
        <ReplaceOrAdd present={present} value={onSameDate} onChange={setOnSameDate} />
        <Problem message={work.problem?.message} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button
            disabled={
              !first ||
              files.isBusy ||
              offer.isPending ||
              !name.trim() ||
              lacksDates ||
              (present.length > 0 && !onSameDate)
            }
            loading={work.isPending}
            onClick={add}
          >
            {restates ? 'Restate with' : 'Add'} {ready.length > 1 ? counted(ready.length, 'file') : 'file'}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
