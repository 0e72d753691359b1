import { Badge, Group, Paper, Stack, Text } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { describeRule, type Rule } from '~/engine/model/rules';
import type { Verdict } from '~/engine/model/status';
import { StatusBadge } from '../mappings/status-badge';
import { RULE_KINDS } from './rule-kinds';

interface RuleCardProps {
  rule: Rule;
  /** From 1, in the order in which rules run. */
  position: number;
  verdict?: Verdict;
  badge?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function RuleCard({ rule, position, verdict, badge, actions, children }: RuleCardProps): ReactElement {
  return (
    <Paper p="sm" component="article" aria-label={`Rule ${rule.name}`}>
      <Group wrap="nowrap" align="flex-start" gap="sm">
        <Text c="dimmed" w={22} ta="right" style={{ flexShrink: 0 }}>
          {position}
        </Text>
        <Stack gap={4} flex={1} miw={0} align="flex-start">
          <Group gap="xs">
            <Text fw={600} className="wraps">
              {rule.name}
            </Text>
            <Badge color="gray">{RULE_KINDS[rule.kind].label}</Badge>
            {rule.enabled === false && <Badge color="gray">Disabled</Badge>}
            {verdict && verdict.status !== 'valid' && <StatusBadge status={verdict.status} />}
            {badge}
          </Group>
          <Text className="wraps">{describeRule(rule)}</Text>
          {[rule.description, verdict?.reasons.join(' ')].map(
            (text) =>
              text && (
                <Text key={text} c="dimmed" className="wraps">
                  {text}
                </Text>
              ),
          )}
          {children}
        </Stack>
        {actions}
      </Group>
    </Paper>
  );
}
