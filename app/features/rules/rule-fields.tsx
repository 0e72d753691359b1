import { Group, Input, NativeSelect, Stack, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { canTake, type RuleContext, ruleProperties } from '~/engine/model/check-rules';
import { distinct, own } from '~/engine/model/collections';
import { named, namesOf, type Property } from '~/engine/model/ontology';
import type { Rule } from '~/engine/model/rules';
import { FormulaDialog } from '../formulas/formula-dialog';
import { FormulaField } from '../formulas/formula-field';

interface RuleFieldsProps<R extends Rule = Rule> {
  rule: R;
  context: RuleContext;
  onChange(rule: Rule): void;
}

/** Keeps a name that is no longer on offer in the list, so that it shows what the rule says. */
export function NameSelect({
  names,
  value,
  blank = 'Choose…',
  onChange,
  ...props
}: {
  label?: string;
  'aria-label'?: string;
  description?: string;
  names: readonly string[];
  value: string;
  blank?: string;
  onChange(name: string): void;
}): ReactElement {
  return (
    <NativeSelect
      {...props}
      flex={1}
      error={value !== '' && !names.includes(value)}
      data={[{ value: '', label: blank }, ...distinct([...names, value]).filter(Boolean)]}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

const settable = ({ rule: { entity }, context }: Pick<RuleFieldsProps, 'rule' | 'context'>): Property[] =>
  ruleProperties(entity, context).filter(({ name }) => !named(context.ontology.entities, entity)?.key?.includes(name));

function Fills({ rule, context, onChange }: RuleFieldsProps<Extract<Rule, { kind: 'augment' }>>): ReactElement {
  const offered = named(context.lookups, rule.lookup)?.properties ?? [];
  const targets = settable({ rule, context });
  const fitting = (target?: Property): string[] => namesOf(offered.filter((given) => target && canTake(target, given)));
  const shown = distinct([
    ...namesOf(targets.filter((target) => target.name !== rule.key && fitting(target).length)),
    ...Object.keys(rule.set),
  ]);
  const fill = (property: string, taken: string): void =>
    onChange({
      ...rule,
      set: Object.fromEntries(Object.entries({ ...rule.set, [property]: taken }).filter(([, name]) => name)),
    });
  return (
    <Input.Wrapper
      label="Fill where unknown"
      labelElement="div"
      description="Each is offered the lookup’s properties of its own type."
    >
      <Stack gap={4} mt={4} mah={280} style={{ overflowY: 'auto' }}>
        {shown.map((property) => (
          <Group key={property} gap="xs" wrap="nowrap">
            <Text w="40%" truncate>
              {property}{' '}
              <Text span size="xs" c="dimmed">
                {named(targets, property)?.type}
              </Text>
            </Text>
            <NameSelect
              aria-label={`Fill ${property} from`}
              blank="Not filled"
              names={fitting(named(targets, property))}
              value={own(rule.set, property) ?? ''}
              onChange={(taken) => fill(property, taken)}
            />
          </Group>
        ))}
        {shown.length === 0 && (
          <Text c="dimmed">No other property of {rule.entity} has a type that the lookup has.</Text>
        )}
      </Stack>
    </Input.Wrapper>
  );
}

function Computation({ rule, context, onChange }: RuleFieldsProps<Extract<Rule, { kind: 'compute' }>>): ReactElement {
  const [isEditing, setEditing] = useState(false);
  const properties = ruleProperties(rule.entity, context);
  return (
    <>
      <NameSelect
        label="Property"
        names={namesOf(settable({ rule, context }))}
        value={rule.property}
        onChange={(property) => onChange({ ...rule, property })}
      />
      <FormulaField
        name="Formula"
        label="Formula"
        placeholder="Write one…"
        formula={rule.formula}
        onOpen={() => setEditing(true)}
      />
      {isEditing && (
        <FormulaDialog
          title={`Formula for ${rule.entity}.${rule.property}`}
          formula={rule.formula}
          scope={{ properties, lookups: context.lookups }}
          type={named(properties, rule.property)?.type}
          onApply={(formula) => onChange({ ...rule, formula })}
          onClose={() => setEditing(false)}
        />
      )}
    </>
  );
}

/** The properties that a rule reads and sets. Only those of a fitting type are offered. */
export function RuleFields({ rule, context, onChange }: RuleFieldsProps): ReactElement {
  if (rule.kind === 'compute') return <Computation rule={rule} context={context} onChange={onChange} />;
  if (rule.kind === 'augment') {
    const keys = ruleProperties(rule.entity, context).filter(({ type }) => type !== 'list');
    return (
      <>
        <NameSelect
          label="Key property"
          description="Its value is looked for among the lookup’s keys."
          names={namesOf(keys)}
          value={rule.key}
          onChange={(key) => onChange({ ...rule, key })}
        />
        {rule.lookup && <Fills rule={rule} context={context} onChange={onChange} />}
      </>
    );
  }
  const isText = ({ type }: Property): boolean => type === 'text';
  return (
    <Group align="flex-end" gap="xs" wrap="nowrap">
      <NameSelect
        label="Key property"
        names={namesOf(settable({ rule, context }).filter(isText))}
        value={rule.property}
        onChange={(property) => onChange({ ...rule, property })}
      />
      <NameSelect
        label="Replace it with"
        names={namesOf(named(context.lookups, rule.lookup)?.properties.filter(isText) ?? [])}
        value={rule.with}
        onChange={(taken) => onChange({ ...rule, with: taken })}
      />
    </Group>
  );
}
