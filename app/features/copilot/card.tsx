import { Badge, Box, Button, Group, Paper, Stack, Text } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router';
import { Confirm } from '~/app/ui/confirm';
import { Problem, Sentences } from '~/app/ui/messages';
import { type Card, type CardState, LIVE_STATES } from '~/copilot/cards/card';
import { quoted } from '~/engine/model/wording';
import type { StoredCard } from '~/services/copilot/cards';
import { EvidenceView } from '../mappings/evidence';
import { PreviewTable } from '../preview/preview-table';
import { useCopilot } from './context';
import { type CardControls, useCard } from './use-card';

const KINDS: Record<Card['kind'], string> = {
  mapping: 'Mapping card',
  ontology: 'Ontology card',
  rules: 'Rules card',
  'page-action': 'Action card',
};

const STATES: Partial<Record<CardState, { label: string; color: string }>> = {
  applied: { label: 'Applied', color: 'indigo' },
  undone: { label: 'Undone', color: 'gray' },
  done: { label: 'Done', color: 'green' },
  dismissed: { label: 'Dismissed', color: 'gray' },
  outdated: { label: 'Outdated', color: 'yellow' },
};

function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <Box component="section" aria-label={title}>
      <Text size="xs" fw={600} c="dimmed" mb={2}>
        {title}
      </Text>
      {children}
    </Box>
  );
}

function whereItGoes(card: Card): string {
  if (card.kind === 'page-action') return 'Opens a confirmation on the mapping list.';
  if (card.kind === 'ontology') return 'Opens the Ontology page.';
  if (card.kind === 'rules') return 'Opens the Rules page.';
  return card.saved
    ? `Opens the editor of ${quoted(card.base.mapping.name)}.`
    : `Opens ${quoted(card.mapping.name)} as a new mapping.`;
}

function Actions({ card, controls }: { card: Card; controls: CardControls }): ReactElement {
  const { docked, work, isWaiting } = controls;
  if (docked?.holdsCard) {
    return (
      <Group justify="space-between" wrap="nowrap">
        <Text size="xs" c="dimmed">
          It is in the editor. Nothing is saved yet.
        </Text>
        {docked.canUndo && (
          <Button variant="default" onClick={controls.undo} disabled={work.isPending}>
            Undo
          </Button>
        )}
      </Group>
    );
  }
  const fitting = card.fittingSource;
  return (
    <Stack gap={6}>
      <Group gap="xs">
        <Button onClick={controls.apply} loading={work.isPending} disabled={isWaiting}>
          Apply
        </Button>
        {fitting && (
          <Button variant="default" component={Link} to={`/sources/${fitting.id}?add=${fitting.fileId}`} maw={190}>
            Add to {quoted(fitting.name)}
          </Button>
        )}
        <Button variant="subtle" color="gray" onClick={controls.dismiss}>
          Dismiss
        </Button>
      </Group>
      {!docked && (
        <Text size="xs" c="dimmed" className="wraps">
          {whereItGoes(card)}
        </Text>
      )}
    </Stack>
  );
}

export function CardView({ stored }: { stored: StoredCard }): ReactElement {
  const { card, state, reason } = stored;
  const controls = useCard(stored);
  const { ask } = useCopilot();
  const isLive = LIVE_STATES.includes(state);
  // The editor's own Undo and Redo move a card too.
  const shown =
    isLive && state !== 'open' && controls.docked ? (controls.docked.holdsCard ? 'applied' : 'undone') : state;
  const badge =
    card.kind === 'page-action' && state === 'applied' ? { label: 'Not confirmed', color: 'gray' } : STATES[shown];
  return (
    <Paper
      component="article"
      aria-label={`${KINDS[card.kind]}: ${card.title}`}
      p="sm"
      shadow={isLive ? 'xs' : undefined}
    >
      <Stack gap={10}>
        <div>
          <Group justify="space-between">
            <Text size="xs" fw={600} c={isLive ? 'var(--mantine-color-anchor)' : 'dimmed'}>
              {KINDS[card.kind]}
            </Text>
            {badge && <Badge color={badge.color}>{badge.label}</Badge>}
          </Group>
          <Text fw={620} size="md" className="wraps">
            {card.title}
          </Text>
        </div>
        {reason && <Text c="dimmed">{reason} Ask again for a fresh one.</Text>}
        <Sentences key={String(isLive)} items={card.changes} shown={isLive ? 5 : 1} />
        {isLive && (
          <>
            {card.kind === 'mapping' && card.evidence && (
              <Part title="Dry run">
                <EvidenceView
                  evidence={card.evidence}
                  isCorrection={card.mapping.type === 'correction'}
                  onFix={controls.docked?.holdsCard ? () => ask({ text: 'Fix unreadable cells' }) : undefined}
                />
              </Part>
            )}
            {card.kind === 'mapping' && card.preview && (
              <Part title="Preview">
                <PreviewTable {...card.preview} isCompact />
              </Part>
            )}
            {card.notes.length > 0 && (
              <Part title="Notes">
                <Sentences items={card.notes} shown={4} />
              </Part>
            )}
            {card.kind === 'mapping' && card.onSave.length > 0 && (
              <Part title="When you click Save">
                <Sentences items={card.onSave} />
              </Part>
            )}
            <Problem message={controls.work.problem?.message} />
            <Actions card={card} controls={controls} />
          </>
        )}
      </Stack>
      {controls.isAsking && (
        <Confirm
          title="Replace your edits?"
          action="Replace my edits"
          isDestructive
          onConfirm={() => controls.answer(true)}
          onCancel={() => controls.answer(false)}
        >
          <Text>
            The editor has changed since this card was made. The card holds a whole result, so applying it replaces
            those edits. Undo on the card brings them back.
          </Text>
        </Confirm>
      )}
    </Paper>
  );
}
