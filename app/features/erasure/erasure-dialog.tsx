import { Alert, Checkbox, NativeSelect, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import type { Place, Treatment } from '~/engine/model/erasure';
import { BEYOND_ERASURE, TREATMENTS } from '~/engine/model/erasure';
import { counted, formatCount, listed, quoted } from '~/engine/model/wording';
import type { ErasurePreview } from '~/services/erasure/findings';
import type { InputOf } from '../../ui/commands';
import { send, useCommand, useWork } from '../../ui/commands';
import { Confirm } from '../../ui/confirm';
import { DataTable } from '../../ui/data-table';
import { Problem, Sentences } from '../../ui/messages';

type Target = InputOf<'previewErasure'>['target'];

const placeOf = (name: string, source?: string): string =>
  `${name}${source ? ` in ${quoted(source)}` : ', which is in no source'}`;

function describeFile({ name, source, fate, rows, references }: ErasurePreview['files'][number]): string {
  const place = placeOf(name, source);
  if (fate === 'removed') return `${place}: the whole file, with ${counted(rows, 'row')}.`;
  const parts = [
    rows && counted(rows, 'row'),
    references && `their cells in ${counted(references, 'other row')}`,
    'the file as it was uploaded',
  ];
  return `${place}: ${listed(parts.filter((part) => part !== 0).map(String))}.`;
}

const describe = ({ files, versions, samples, messages, cards }: ErasurePreview): string[] =>
  [
    ...files.map(describeFile),
    versions.length &&
      `The same from ${versions.length === 1 ? 'version' : 'versions'} ${listed(versions.map(String))}, with their rejects. Each is made again.`,
    samples && `${counted(samples, 'sample value')} in mappings and their revisions.`,
    messages && `The mentions in ${counted(messages, 'chat message')}.`,
    cards && `${counted(cards, 'copilot card')} with such values.`,
  ].filter((sentence) => typeof sentence === 'string');

function Elsewhere({
  places,
  onChange,
}: {
  places: ErasurePreview['elsewhere'];
  onChange(places: Place[]): void;
}): ReactElement {
  return (
    <>
      <Text fw={560}>The key also stands in rows or columns that no mapping reads as this subject</Text>
      <DataTable
        label="Other places"
        rows={places}
        columns={[
          {
            title: 'Source',
            cell: ({ source, isDeletionList }) => (
              <>
                {source}
                {isDeletionList && (
                  <Text size="xs" c="dimmed">
                    Keeps them out of later loads
                  </Text>
                )}
              </>
            ),
          },
          { title: 'Column', cell: ({ column }) => column ?? 'Unreadable rows' },
          { title: 'Rows', isNumber: true, cell: ({ rows }) => formatCount(rows) },
          {
            title: 'What to do',
            cell: (place) => (
              <NativeSelect
                size="xs"
                aria-label={`What to do with ${place.column ?? 'unreadable rows'} in ${place.source}`}
                data={[
                  { value: '', label: 'Choose…', disabled: true },
                  ...Object.entries(TREATMENTS).flatMap(([value, label]) =>
                    value === 'cell' && place.column === null ? [] : { value, label },
                  ),
                ]}
                value={place.treatment ?? ''}
                onChange={({ target }) =>
                  onChange(
                    places.map((one) => (one === place ? { ...one, treatment: target.value as Treatment } : one)),
                  )
                }
              />
            ),
          },
        ]}
      />
    </>
  );
}

export function ErasureDialog({
  title,
  target: given,
  onClose,
}: {
  title: string;
  target: Target;
  onClose(): void;
}): ReactElement {
  const [elsewhere, setElsewhere] = useState<Place[]>([]);
  const [distrustedIds, setDistrustedIds] = useState<string[]>([]);
  const [isSure, setSure] = useState(false);
  const target = given.kind === 'subject' ? { ...given, elsewhere, distrustedIds } : { ...given, distrustedIds };
  const { result: preview, problem, isPending } = useCommand('previewErasure', { target });
  const [work, navigate] = [useWork({ inline: true, reloads: false }), useNavigate()];
  const erase = (): unknown =>
    work.run(async () => {
      await send('startErasure', { target, digest: preview?.digest ?? '' });
      onClose();
      navigate('/erasure');
    });
  const goes = preview ? describe(preview) : [];
  return (
    <Confirm
      title={title}
      action="Erase for good"
      size={720}
      isDestructive
      isBlocked={!preview || isPending || !isSure || preview.elsewhere.some(({ treatment }) => !treatment)}
      work={work}
      onConfirm={erase}
      onCancel={onClose}
    >
      <Problem message={problem} />
      <Text role="status" fw={560}>
        {isPending
          ? 'Searching every file…'
          : preview && (goes.length ? 'What goes' : 'Nothing was found that would go.')}
      </Text>
      {preview && (
        <>
          {goes.length > 0 && <Sentences items={goes} />}
          {preview.elsewhere.length > 0 && (
            <Elsewhere
              places={preview.elsewhere.map((place) => ({
                ...place,
                treatment:
                  elsewhere.find(({ source, column }) => source === place.source && column === place.column)
                    ?.treatment ?? place.treatment,
              }))}
              onChange={setElsewhere}
            />
          )}
          {preview.unsearched.length > 0 && (
            <Checkbox.Group
              label="Files with a sheet that could not be searched"
              description="Nothing was found in the rest of them. They stay, unless you tick them."
              value={distrustedIds}
              onChange={setDistrustedIds}
            >
              <Stack gap="xs" mt="xs">
                {preview.unsearched.map(({ id, name, source }) => (
                  <Checkbox key={id} value={id} label={placeOf(name, source)} />
                ))}
              </Stack>
            </Checkbox.Group>
          )}
          {preview.copies.length > 0 && (
            <Text>The same file stays as {listed(preview.copies)}. Erase that batch too.</Text>
          )}
          <Alert color="yellow" p="sm">
            {BEYOND_ERASURE}
            {given.kind === 'subject' &&
              !preview.elsewhere.some(({ isDeletionList }) => isDeletionList) &&
              ' This subject is on no list of deleted subjects, so a later file can bring them back.'}
          </Alert>
          <Checkbox
            label="I understand that this cannot be undone"
            checked={isSure}
            onChange={() => setSure(!isSure)}
          />
        </>
      )}
    </Confirm>
  );
}
