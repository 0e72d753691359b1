import { Button, FileButton, Group, NativeSelect, Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { uploadFile } from '~/app/ui/upload';
import type { Draft } from '~/engine/model/draft';
import { GUIDE } from '~/engine/model/guide';
import { LIMITS } from '~/engine/model/limits';
import { type FileType, fileTypeOf, type Mapping } from '~/engine/model/mapping';
import { freeName, withoutExtension } from '~/engine/model/names';
import { CHOICE_NAMES, fileTypesFor } from '~/engine/model/settings';
import { asMappingColumn } from '~/engine/model/table';
import { asLookup } from '~/engine/suggest/lookups';
import { useSession } from '../shell/session';

interface NewLookupProps {
  draft: Draft;
  sourceNames: readonly string[];
  onChange(draft: Draft): void;
}

/** Where a new lookup's rows come from, and how they treat time. */
export function NewLookup({ draft, sourceNames, onChange }: NewLookupProps): ReactElement {
  const { mapping, attachment } = draft;
  const work = useWork({ inline: true, reloads: false });
  const mayUpload = useSession().can('data', 'write');
  const change = (fields: Partial<Mapping>): void => onChange({ ...draft, mapping: { ...mapping, ...fields } });
  const read = async (source: string, file?: Draft['attachment']): Promise<void> => {
    const columns = (await send('detectColumns', { source, fileId: file?.id })).map(asMappingColumn);
    const name = mapping.name === mapping.source ? source : mapping.name;
    onChange({ attachment: file, mapping: asLookup({ ...mapping, name, source, columns }, fileTypeOf(mapping)) });
  };
  const upload = (file: File | null): unknown =>
    file &&
    work.run(async () => {
      const { id, name } = await uploadFile(file, () => {});
      await read(
        freeName(withoutExtension(name), (taken) => sourceNames.includes(taken)),
        { id, name },
      );
    });
  return (
    <Stack gap="sm">
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <Select
          label="Source"
          placeholder={attachment ? `${attachment.name}, as the new source ${mapping.source}` : 'Choose one'}
          flex={1}
          searchable
          limit={100}
          data={sourceNames}
          value={attachment ? null : mapping.source || null}
          onChange={(source) => source && work.run(() => read(source))}
        />
        {mayUpload && (
          <FileButton onChange={upload} inputProps={{ 'aria-label': 'The lookup’s file' }}>
            {(props) => (
              <Button
                {...props}
                variant="default"
                h={36}
                loading={work.isPending}
                leftSection={<IconUpload size={14} />}
              >
                Or upload a file
              </Button>
            )}
          </FileButton>
        )}
      </Group>
      <Problem message={work.problem?.message} />
      <SimpleGrid cols={3}>
        <TextInput
          label="Lookup name"
          maxLength={LIMITS.nameLength}
          value={mapping.name}
          onChange={({ target }) => change({ name: target.value })}
        />
        <NativeSelect
          label="File type"
          data={fileTypesFor(mapping).map((value) => ({ value, label: CHOICE_NAMES[value] }))}
          value={fileTypeOf(mapping)}
          onChange={({ target }) => change(asLookup(mapping, target.value as FileType))}
        />
        <TextInput
          label="Target group"
          placeholder="None"
          maxLength={LIMITS.nameLength}
          value={mapping.targetGroup ?? ''}
          onChange={({ target }) => change({ targetGroup: target.value || undefined })}
        />
      </SimpleGrid>
      <Text size="xs" c="dimmed">
        {GUIDE[fileTypeOf(mapping)].meaning}
      </Text>
    </Stack>
  );
}
