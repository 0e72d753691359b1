import type { ReactElement } from 'react';
import { ROLE_MEANINGS } from '~/engine/model/guide';
import type { Value } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { assignedValue, neededRoles, ROLE_NAMES, ROLE_TYPES, type Role, takesFormula } from '~/engine/model/roles';
import { capitalised } from '~/engine/model/wording';
import { ColumnSelect } from './column-select';
import { Meaning } from './example';
import type { StepProps } from './step';
import { ValueInput } from './value-input';

export function RoleInput({ step, name: role }: { step: StepProps; name: Role }): ReactElement {
  const { mapping, edit } = step;
  const value = assignedValue(mapping, role);
  const editFor = (next: Value | null): MappingEdit => ({ op: 'set_role', role, column: null, ...next });
  const field = {
    label: `${capitalised(ROLE_NAMES[role])} column`,
    description: <Meaning setting={role}>{ROLE_MEANINGS[role]}</Meaning>,
    placeholder: value === undefined && neededRoles(mapping).includes(role) ? 'Needed' : 'None',
    error: value === undefined && neededRoles(mapping).includes(role),
  };
  return takesFormula(role) ? (
    <ValueInput
      {...field}
      step={step}
      slot={{ name: `the ${ROLE_NAMES[role]}`, path: role, type: ROLE_TYPES[role], value, editFor }}
    />
  ) : (
    <ColumnSelect
      {...field}
      columns={mapping.columns}
      value={value?.column}
      onChange={(column) => edit(editFor(column ? { column } : null))}
    />
  );
}
