import { ActionIcon, Anchor, Badge, Button, Group, Modal, Stack, Text, Tooltip } from '@mantine/core';
import { IconPlugConnected } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { Link } from 'react-router';
import type { SavedRules } from '~/copilot/view';
import { ruleProperties } from '~/engine/model/check-rules';
import { named } from '~/engine/model/ontology';
import { type Rule, usesProperty } from '~/engine/model/rules';
import { counted } from '~/engine/model/wording';
import { ConnectLookup } from './connect-lookup';
import { RuleCard } from './rule-card';

interface PropertyRulesProps {
  entity: string;
  property: string;
  rules: SavedRules;
  sourceNames: string[];
}

/** A button to the rules that use a property, shown among its entity's others, and to a new one. */
export function PropertyRules(props: PropertyRulesProps): ReactElement {
  const {
    entity,
    property,
    rules: { rules, verdicts, context },
  } = props;
  const [dialog, setDialog] = useState<'rules' | 'connect'>();
  const close = (): void => setDialog(undefined);
  const ofEntity = [...rules.entries()].filter(([, rule]) => rule.entity === entity);
  const usesIt = (rule: Rule): boolean => usesProperty(rule, property);
  const uses = ofEntity.filter(([, rule]) => usesIt(rule)).length;
  const isKnown = named(ruleProperties(entity, context), property) !== undefined;
  const label = uses ? `${counted(uses, 'rule uses', 'rules use')} ${property}` : `Connect ${property} to a lookup`;
  return (
    <>
      <Tooltip label={label}>
        <ActionIcon
          aria-label={label}
          {...(uses > 0 && { variant: 'light', color: 'indigo' })}
          onClick={() => setDialog(ofEntity.length || !isKnown ? 'rules' : 'connect')}
        >
          <IconPlugConnected size={17} stroke={1.7} />
        </ActionIcon>
      </Tooltip>
      {dialog === 'rules' && (
        <Modal opened title={`Rules of ${entity}`} size="lg" onClose={close}>
          <Stack gap="xs">
            {ofEntity.map(([index, rule]) => (
              <RuleCard
                key={rule.name}
                rule={rule}
                position={index + 1}
                verdict={verdicts[index]}
                badge={usesIt(rule) && <Badge>Uses {property}</Badge>}
              />
            ))}
            {!isKnown && <Text c="dimmed">Save the mapping first, and rules can use {property}.</Text>}
            <Group justify="space-between" mt="xs">
              <Anchor component={Link} to="/rules">
                Edit and reorder rules
              </Anchor>
              <Button disabled={!isKnown} onClick={() => setDialog('connect')}>
                Connect to lookup
              </Button>
            </Group>
          </Stack>
        </Modal>
      )}
      {dialog === 'connect' && <ConnectLookup {...props} onClose={close} />}
    </>
  );
}
