import { Autocomplete, Paper, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { LIMITS } from '~/engine/model/limits';
import { isEnabled } from '~/engine/model/mapping';
import { ColumnSelect } from './column-select';
import type { StepProps } from './step';

export function MappingDetails({ mapping, edit, sourceNames }: StepProps & { sourceNames: string[] }): ReactElement {
  const { name, source, description = '', recordIdColumn, columns } = mapping;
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
          <ColumnSelect
            label="Record id"
            description="A record replaces earlier ones with its id"
            placeholder="None"
            columns={columns}
            value={recordIdColumn}
            onChange={(column) => edit({ op: 'set', recordIdColumn: column })}
          />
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
