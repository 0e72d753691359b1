import { Button, Group, Modal, NativeSelect, Radio, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { checkRuleNames, type RuleContext, ruleProblems } from '~/engine/model/check-rules';
import { messagesOf } from '~/engine/model/issue';
import { LIMITS } from '~/engine/model/limits';
import { namesOf } from '~/engine/model/ontology';
import { describeRule, type Rule } from '~/engine/model/rules';
import { NameSelect, RuleFields } from './rule-fields';
import { blankRule, lookupOptions, RULE_KINDS } from './rule-kinds';

interface RuleDialogProps {
  rule: Rule;
  others: readonly Rule[];
  context: RuleContext;
  onApply(rule: Rule): void;
  onClose(): void;
}

export function RuleDialog({ rule: opened, others, context, onApply, onClose }: RuleDialogProps): ReactElement {
  const [rule, setRule] = useState(opened);
  const { name, entity, description, enabled } = rule;
  const [problem] = [...messagesOf(checkRuleNames([...others, rule])), ...ruleProblems(rule, context)];
  const isUnfinished = Object.values(rule).includes('');
  return (
    <Modal
      opened
      title={opened.name ? 'Edit the rule' : 'New rule'}
      size="lg"
      onClose={onClose}
      closeOnClickOutside={false}
      closeOnEscape={rule === opened}
    >
      <Stack gap="sm">
        <SimpleGrid cols={2} verticalSpacing="sm">
          <TextInput
            label="Name"
            data-autofocus
            maxLength={LIMITS.nameLength}
            value={name}
            onChange={({ target }) => setRule({ ...rule, name: target.value })}
          />
          <NameSelect
            label="Entity"
            names={namesOf(context.ontology.entities)}
            value={entity}
            onChange={(next) => setRule({ ...rule, entity: next })}
          />
        </SimpleGrid>
        <TextInput
          label="Description"
          value={description ?? ''}
          onChange={({ target }) => setRule({ ...rule, description: target.value || undefined })}
        />
        <Radio.Group
          label="Kind"
          value={rule.kind}
          onChange={(kind) => setRule(blankRule(kind as Rule['kind'], { name, entity, description, enabled }))}
        >
          <Stack gap={6} mt={4}>
            {Object.entries(RULE_KINDS).map(([kind, wording]) => (
              <Radio key={kind} value={kind} {...wording} />
            ))}
          </Stack>
        </Radio.Group>
        {rule.kind !== 'compute' && (
          <NativeSelect
            label="Lookup"
            description={
              context.lookups.length === 0 &&
              'There is none yet. Create a mapping of the type Lookup, or use Connect to lookup on a property.'
            }
            data={[{ value: '', label: 'Choose…' }, ...lookupOptions(context.lookups)]}
            value={rule.lookup}
            onChange={({ target }) => setRule({ ...rule, lookup: target.value })}
          />
        )}
        <RuleFields rule={rule} context={context} onChange={setRule} />
        <Text role="status" className="wraps" c={problem && !isUnfinished ? 'var(--mantine-color-error)' : 'dimmed'}>
          {isUnfinished ? 'Fill in the fields above.' : (problem ?? describeRule(rule))}
        </Text>
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button disabled={problem !== undefined} onClick={() => onApply(rule)}>
            Done
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
