import { Input, SimpleGrid, Stack } from '@mantine/core';
import type { ReactElement } from 'react';
import { fileTypeOf } from '~/engine/model/mapping';
import { rolesFor } from '~/engine/model/roles';
import { RoleInput } from './role-input';
import type { StepProps } from './step';
import { TypedValuesTable } from './typed-values';

/** A lookup's key, the columns that its file type needs, and its properties. */
export function LookupFields(step: StepProps): ReactElement {
  const { mapping } = step;
  const roles = rolesFor(mapping).filter((role) => /^(?:lookup|log)\.|^eventDate$/.test(role));
  return (
    <Stack gap="sm">
      <SimpleGrid cols={2} verticalSpacing="sm">
        {roles.map((role) => (
          <RoleInput key={role} step={step} name={role} />
        ))}
      </SimpleGrid>
      <Input.Wrapper
        label="The lookup’s properties"
        labelElement="div"
        description="What it has for each key. One can only fill a property of its own type."
      >
        <TypedValuesTable
          step={step}
          noun="lookup property"
          path="lookup.properties"
          values={mapping.lookup?.properties}
          areLogged={fileTypeOf(mapping) === 'transactional-log'}
          setting={(property, value) => ({ op: 'set_lookup_property', property, ...value })}
          removal={(property) => ({ op: 'remove_lookup_property', property })}
        />
      </Input.Wrapper>
    </Stack>
  );
}
