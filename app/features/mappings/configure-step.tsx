import { Autocomplete, Button, Group, Paper, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { IconSparkles } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useCommand } from '~/app/ui/commands';
import { LIMITS } from '~/engine/model/limits';
import {
  CORRECTIONS,
  correctionOf,
  fileTypeOf,
  MAPPING_TYPES,
  OVERRIDES,
  overrideOf,
  typeOf,
} from '~/engine/model/mapping';
import { assignedValue, type Role, rolesFor } from '~/engine/model/roles';
import { canJoinGroup, canOverride, fileTypesFor } from '~/engine/model/settings';
import { useCopilot } from '../copilot/context';
import { useSession } from '../shell/session';
import { ChoiceGroup } from './choice-group';
import { Meaning } from './example';
import { RoleInput } from './role-input';
import type { StepProps } from './step';

function RoleColumns(step: StepProps): ReactElement {
  const { mapping } = step;
  // Every row of a delete file deletes, and a record id would thin out a snapshot.
  const isIdle: Partial<Record<Role, boolean>> = {
    action: correctionOf(mapping) === 'delete',
    recordIdColumn: fileTypeOf(mapping) === 'temporal',
  };
  const roles = rolesFor(mapping).filter((role) => !isIdle[role] || assignedValue(mapping, role));
  return (
    <Paper p="md">
      <SimpleGrid
        type="container"
        cols={{ base: 1, '480px': 2, '900px': 3 }}
        verticalSpacing="sm"
        style={{ alignItems: 'end' }}
      >
        {roles.map((role) => (
          <RoleInput key={role} step={step} name={role} />
        ))}
      </SimpleGrid>
    </Paper>
  );
}

function Groups({ mapping, edit }: StepProps): ReactElement {
  const categories = useCommand('categories', {}).result ?? [];
  return (
    <Paper p="md">
      <SimpleGrid type="container" cols={{ base: 1, '480px': 2 }} verticalSpacing="sm">
        <Autocomplete
          label="Category"
          description="Mappings of one category can be loaded, or scheduled, by themselves."
          placeholder="None"
          maxLength={LIMITS.nameLength}
          data={categories}
          value={mapping.category ?? ''}
          onChange={(category) => edit({ op: 'set', category: category || null })}
        />
        {canJoinGroup(mapping) && (
          <TextInput
            label="Target group"
            description={
              typeOf(mapping) === 'lookup' ? (
                'Lookups with the same group can be used as one.'
              ) : (
                <Meaning setting="targetGroup">
                  Mappings with the same group list everyone together, as regions do.
                </Meaning>
              )
            }
            placeholder="A group of its own"
            maxLength={LIMITS.nameLength}
            value={mapping.targetGroup ?? ''}
            onChange={({ target }) => edit({ op: 'configure', targetGroup: target.value || null })}
          />
        )}
      </SimpleGrid>
    </Paper>
  );
}

/** Offers only the settings that the mapping's type has a use for. */
export function ConfigureStep(step: StepProps): ReactElement {
  const { mapping, edit } = step;
  const { ask } = useCopilot();
  const mayAsk = useSession().can('ontology', 'read');
  const [correction, fileTypes] = [correctionOf(mapping), fileTypesFor(mapping)];
  return (
    <Stack gap="sm">
      {mayAsk && mapping.nodes.length > 0 && !correction && (
        <Group justify="flex-end">
          <Button
            variant="default"
            leftSection={<IconSparkles size={15} />}
            onClick={() => ask({ text: 'Recommend a file type' })}
          >
            Recommend a file type
          </Button>
        </Group>
      )}
      <ChoiceGroup
        label="Mapping type"
        choices={MAPPING_TYPES}
        value={typeOf(mapping)}
        onChange={(type) => edit({ op: 'configure', type })}
      />
      {correction && (
        <ChoiceGroup
          label="Kind of correction"
          choices={CORRECTIONS}
          value={correction}
          onChange={(kind) => edit({ op: 'configure', correction: kind })}
        />
      )}
      {fileTypes.length > 1 && (
        <ChoiceGroup
          label="File type"
          choices={fileTypes}
          value={fileTypeOf(mapping)}
          onChange={(fileType) => edit({ op: 'configure', fileType })}
        />
      )}
      <RoleColumns {...step} />
      {canOverride(mapping) && (
        <ChoiceGroup
          label="Override"
          choices={OVERRIDES}
          value={overrideOf(mapping)}
          onChange={(override) => edit({ op: 'configure', override })}
        />
      )}
      <Groups {...step} />
    </Stack>
  );
}
