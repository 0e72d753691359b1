import { Autocomplete, Button, Group, Modal, Paper, Progress, Stack, Text, TextInput } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { useNavigate } from '@remix-run/react';
import { IconUpload, IconX } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { IconButton } from '~/app/ui/icon-button';
import { Problem } from '~/app/ui/messages';
import { type Upload, useUploads } from '~/app/ui/use-uploads';
import { LIMITS } from '~/engine/model/limits';
import { withoutExtension } from '~/engine/model/names';
import { proposedTimeInName } from '~/engine/model/source';
import { counted, quoted } from '~/engine/model/wording';
import type { UploadSummary } from '~/services/sources/browse-sources';

interface UploadRowProps {
  upload: Upload;
  day: string;
  onDay(day: string): void;
  onRemove(): void;
}

function UploadRow({
  upload: { name, percent, summary, problem },
  day,
  onDay,
  onRemove,
}: UploadRowProps): ReactElement {
  return (
    <Paper p="xs">
      <Group wrap="nowrap" gap="xs" align="center">
        <Stack gap={2} flex={1} miw={0}>
          <Text fw={560} truncate>
            {name}
          </Text>
          {summary && (
            <Text size="xs" c="dimmed">
              {[
                `${counted(summary.rowCount, 'record')}, ${counted(summary.columnCount, 'column')}.`,
                ...summary.warnings,
              ].join(' ')}
            </Text>
          )}
          <Problem message={problem} />
          {!summary && !problem && (
            <Progress value={percent} animated={percent >= 100} aria-label={`Uploading ${name}`} />
          )}
        </Stack>
        {summary && (
          <TextInput
            type="date"
            aria-label={`Date of ${name}`}
            max="9999-12-31"
            value={day}
            onChange={({ target }) => onDay(target.value)}
          />
        )}
        <IconButton label={`Remove ${name}`} icon={IconX} onClick={onRemove} />
      </Group>
    </Paper>
  );
}

interface AddFilesProps {
  /** The source to add to; without one, the person chooses among `sourceNames` or names a new one. */
  source?: string;
  sourceNames?: string[];
  /** A file that is on the server already. */
  upload?: UploadSummary;
  onClose(): void;
}

export function AddFiles({ source, sourceNames = [], upload, onClose }: AddFilesProps): ReactElement {
  const files = useUploads(upload);
  const work = useWork({ inline: true });
  const navigate = useNavigate();
  const [typedName, setTypedName] = useState<string>();
  const [days, setDays] = useState<Record<number, string>>({});
  const ready = files.uploads.flatMap(({ key, summary }) => (summary ? [{ key, ...summary }] : []));
  const [first] = ready;
  const stem = withoutExtension(first?.name ?? '').replace(/^[\dT-]{10,}[_ ]*|[-_ ]*\d{4}[-_.]?\d\d[-_.]?\d\d$/, '');
  const name = source ?? typedName ?? first?.fits[0] ?? stem;
  const isExisting = sourceNames.includes(name.trim());

  const add = (): unknown =>
    work.run(async () => {
      const chosen = ready.map(({ key, id }) => ({
        id,
        snapshotTime: days[key] ? `${days[key]}T00:00:00Z` : undefined,
      }));
      const id = await send('addFiles', { source: name, files: chosen });
      onClose();
      navigate(`/sources/${id}`);
    });
  return (
    <Modal
      opened
      title={source ? `Add files to ${quoted(source)}` : 'Upload files'}
      size="lg"
      onClose={onClose}
      closeOnClickOutside={false}
    >
      <Stack gap="sm">
        <Dropzone onDrop={files.add} inputProps={{ 'aria-label': 'Files' }}>
          <Stack align="center" gap={2} py="sm">
            <IconUpload size={22} stroke={1.6} />
            <Text fw={560}>Drop CSV or TSV files here, or click to choose</Text>
            <Text size="xs" c="dimmed">
              Up to {LIMITS.fileBytes / 1024 ** 3} GB each. A source is one table, so they should all have the same
              columns.
            </Text>
          </Stack>
        </Dropzone>
        {files.uploads.map((one) => (
          <UploadRow
            key={one.key}
            upload={one}
            day={days[one.key] ?? proposedTimeInName(one.name)?.slice(0, 10) ?? ''}
            onDay={(day) => setDays({ ...days, [one.key]: day })}
            onRemove={() => files.remove(one.key)}
          />
        ))}
        {first && (
          <Text size="xs" c="dimmed">
            A file’s date is when its contents were true; with none, that is now. Files with one date are parts of one
            batch.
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
            data={sourceNames}
            value={name}
            onChange={setTypedName}
          />
        )}
        <Problem message={work.problem?.message} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button disabled={!first || files.isBusy || !name.trim()} loading={work.isPending} onClick={add}>
            Add {ready.length > 1 ? counted(ready.length, 'file') : 'file'}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
