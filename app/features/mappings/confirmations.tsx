import { Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { notify, send, useWork, type Work } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { Sentences } from '~/app/ui/messages';
import { describeDeletion } from '~/copilot/cards/action-card';
import type { ActionCard, PageAction } from '~/copilot/cards/card';
import type { DeletionFacts } from '~/copilot/view';
import { counted, quoted } from '~/engine/model/wording';
import type { MappingListRow } from '~/services/mappings/browse-mappings';
import { useCopilot } from '../copilot/context';

const BUTTONS: Record<PageAction, string> = {
  revalidate: 'Re-validate',
  review: 'Mark reviewed',
  delete: 'Delete mapping',
};

/** The confirmation that an action card opens. Only its button acts. */
export function CardConfirmation({
  id,
  card,
  onClose,
}: {
  id: string;
  card: ActionCard;
  onClose(): void;
}): ReactElement {
  const work = useWork({ inline: true, reloads: false });
  const { refresh } = useCopilot();
  const confirm = (): unknown =>
    work.run(async () => {
      notify(await send('confirmAction', { id }).finally(refresh));
      onClose();
    });
  return (
    <Confirm
      title={`${card.title}?`}
      action={BUTTONS[card.action]}
      isDestructive={card.action === 'delete'}
      work={work}
      onConfirm={confirm}
      onCancel={onClose}
    >
      <Sentences items={[...card.changes, ...card.notes]} />
    </Confirm>
  );
}

export type Doomed = MappingListRow & { facts: DeletionFacts };

export function DeleteConfirmation({
  doomed,
  ...props
}: {
  doomed: Doomed[];
  work: Work;
  onConfirm(): void;
  onCancel(): void;
}): ReactElement {
  const what = doomed.length === 1 ? quoted(doomed[0]?.name ?? '') : counted(doomed.length, 'mapping');
  return (
    <Confirm
      title={`Delete ${what}?`}
      action={doomed.length === 1 ? BUTTONS.delete : `Delete ${what}`}
      isDestructive
      {...props}
    >
      {doomed.map(({ id, name, facts }) => (
        <div key={id}>
          {doomed.length > 1 && <Text fw={600}>{name}</Text>}
          <Sentences items={Object.values(describeDeletion(facts)).flat()} />
        </div>
      ))}
    </Confirm>
  );
}
