import { Autocomplete, Group, Paper, Radio, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { LIMITS } from '~/engine/model/limits';
import { type FileType, fileTypeOf, isEnabled, typeOf } from '~/engine/model/mapping';
import type { StepProps } from './step';

export function MappingDetails({ mapping, edit, sourceNames }: StepProps): ReactElement {
  const { name, source, description = '' } = mapping;
  const listsEveryone =
    typeOf(mapping) === 'regular'
      ? { temporal: true, 'transactional-profile': false }[fileTypeOf(mapping) as string]
      : undefined;
  return (
    <Paper p="md">
      <Stack gap="sm">
        <SimpleGrid cols={2} verticalSpacing="sm">
          <TextInput
            label="Name"
            maxLength={LIMITS.nameLength}
            value={name}
            onChange={({ target }) => edit({ op: 'set', name: target.value })}
          />
          <Autocomplete
            label="Source"
            placeholder="Choose one, or name a new one"
            maxLength={LIMITS.nameLength}
            limit={50}
            data={sourceNames}
            value={source}
            onChange={(next) => edit({ op: 'set', source: next })}
          />
          <TextInput
            label="Description"
            description="What it is for"
            value={description}
            onChange={({ target }) => edit({ op: 'set', description: target.value || null })}
          />
          {listsEveryone !== undefined && (
            <Radio.Group
              label="Does each file list everyone?"
              description="If so, whoever is missing from a newer file has left."
              value={listsEveryone ? 'temporal' : 'transactional-profile'}
              onChange={(fileType) => edit({ op: 'configure', fileType: fileType as FileType })}
            >
              <Group mt={10}>
                <Radio value="temporal" label="Yes, everyone" />
                <Radio value="transactional-profile" label="No, only some" />
              </Group>
            </Radio.Group>
          )}
        </SimpleGrid>
        <Switch
          label="Include in loads"
          checked={isEnabled(mapping)}
          onChange={({ target }) => edit({ op: 'set', enabled: target.checked })}
        />
      </Stack>
    </Paper>
  );
}
