import { Button, Group, Stack, Switch } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { IconButton } from '~/app/ui/icon-button';
import { EmptyState, Page } from '~/app/ui/page';
import type { SavedRules } from '~/copilot/view';
import { diffRules } from '~/engine/model/diff-rules';
import { sameDocument } from '~/engine/model/document';
import { judgeRule } from '~/engine/model/rule-status';
import type { Rule } from '~/engine/model/rules';
import { isReviewable } from '~/engine/model/status';
import { useCopilot, useOpenEditor } from '../copilot/context';
import { HistoryButton } from '../editing/history';
import { SaveProblem } from '../editing/save-problem';
import { UndoButtons, UnsavedBadge } from '../editing/undo-buttons';
import { UnsavedGuard } from '../editing/unsaved-guard';
import { useEditable } from '../editing/use-editable';
import { LoadButton } from '../loads/load-button';
import { useSession } from '../shell/session';
import { RuleCard } from './rule-card';
import { RuleDialog } from './rule-dialog';
import { blankRule } from './rule-kinds';

interface RuleActionsProps {
  rules: readonly Rule[];
  index: number;
  onChange(rules: Rule[]): void;
  onEdit(): void;
}

function RuleActions({ rules, index, onChange, onEdit }: RuleActionsProps): ReactElement {
  const rule = rules[index] as Rule;
  const moveTo = (position: number): void => onChange(rules.toSpliced(index, 1).toSpliced(position, 0, rule));
  return (
    <Group gap={2} wrap="nowrap">
      <Switch
        aria-label={`Run ${rule.name}`}
        me="xs"
        checked={rule.enabled !== false}
        onChange={({ target }) => onChange(rules.with(index, { ...rule, enabled: target.checked ? undefined : false }))}
      />
      <IconButton
        label={`Move ${rule.name} up`}
        icon={IconArrowUp}
        disabled={index === 0}
        onClick={() => moveTo(index - 1)}
      />
      <IconButton
        label={`Move ${rule.name} down`}
        icon={IconArrowDown}
        disabled={index === rules.length - 1}
        onClick={() => moveTo(index + 1)}
      />
      <IconButton label={`Edit ${rule.name}`} icon={IconPencil} onClick={onEdit} />
      <IconButton label={`Remove ${rule.name}`} icon={IconTrash} onClick={() => onChange(rules.toSpliced(index, 1))} />
    </Group>
  );
}

export function RulesEditor({
  latest,
  ontologyRevision,
}: {
  latest: SavedRules;
  ontologyRevision: number;
}): ReactElement {
  const copilot = useCopilot();
  const canEdit = useSession().can('sources', 'write');
  const work = useWork({ inline: true });
  const editable = useEditable({
    name: 'rules',
    value: latest.rules,
    revision: latest.revision,
    saving: work,
  });
  const [openIndex, setOpenIndex] = useState<number>();
  const { value: rules, baseline, isDirty, cardIds, revision: baseRevision } = editable;
  const { context } = latest;
  useOpenEditor({ kind: 'rules', editable });

  const change = (next: Rule[]): void => editable.edit(() => next);
  const save = (over = baseRevision): unknown =>
    work.run(async () => {
      const saved = await send('saveRules', { rules, baseRevision: over, cardIds });
      editable.reset(saved.rules, saved.revision);
      notify('The rules are saved. They apply from the next load.');
      copilot.refresh();
    });
  const addButton = canEdit && (
    <Button variant="default" leftSection={<IconPlus size={15} />} onClick={() => setOpenIndex(rules.length)}>
      New rule
    </Button>
  );
  return (
    <Page
      title="Rules"
      description="They run in order after the mappings, each on the result of the one before."
      badge={isDirty && <UnsavedBadge {...editable} />}
      actions={
        <>
          {canEdit && <UndoButtons {...editable} />}
          {latest.revision > 0 && (
            <HistoryButton load={(page) => send('rulesHistory', { page })} hasUnsavedEdits={isDirty} />
          )}
          {canEdit && (
            <Button disabled={!isDirty} loading={work.isPending} onClick={() => save()}>
              Save
            </Button>
          )}
          {!isDirty && rules.length > 0 && <LoadButton />}
        </>
      }
    >
      <SaveProblem
        problem={work.problem}
        conflict={
          isDirty
            ? {
                theirChanges: diffRules(baseline, latest.rules),
                takeTheirs: () => editable.reset(latest.rules, latest.revision),
                overwrite: () => save(latest.revision),
              }
            : undefined
        }
      />
      {rules.length === 0 ? (
        <EmptyState title="No rules" actions={addButton}>
          A rule fills or replaces a property from a lookup, or computes it from others. Start here, or with Connect to
          lookup on a property in a mapping.
        </EmptyState>
      ) : (
        <Stack gap="xs">
          {rules.map((rule, index) => {
            const verdict =
              latest.verdicts[latest.rules.findIndex((saved) => sameDocument(saved, rule))] ??
              judgeRule({ rule, reviewedOn: context.ontology }, context);
            return (
              <RuleCard
                key={rule.name}
                rule={rule}
                position={index + 1}
                verdict={verdict}
                actions={
                  canEdit && (
                    <RuleActions rules={rules} index={index} onChange={change} onEdit={() => setOpenIndex(index)} />
                  )
                }
              >
                {canEdit && !isDirty && isReviewable(verdict.status) && (
                  <Button
                    variant="default"
                    onClick={() =>
                      work.run(() => send('reviewRule', { name: rule.name, baseRevision, ontologyRevision }))
                    }
                  >
                    Mark reviewed
                  </Button>
                )}
              </RuleCard>
            );
          })}
          <Group>{addButton}</Group>
        </Stack>
      )}
      {openIndex !== undefined && (
        <RuleDialog
          rule={
            rules[openIndex] ??
            blankRule(context.lookups.length ? 'augment' : 'compute', {
              name: '',
              entity: context.ontology.entities[0]?.name ?? '',
            })
          }
          others={rules.toSpliced(openIndex, 1)}
          context={context}
          onApply={(rule) => {
            change(rules.toSpliced(openIndex, 1, rule));
            setOpenIndex(undefined);
          }}
          onClose={() => setOpenIndex(undefined)}
        />
      )}
      <UnsavedGuard {...editable} />
    </Page>
  );
}
