import { Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { send, useCommand, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { Problem } from '~/app/ui/messages';
import type { PreparerChoice } from '~/engine/model/preparer';
import { counted } from '~/engine/model/wording';
import type { FileRecords } from '~/services/records/records';
import { choiceAmong, PreparerSelects } from './preparer-selects';

const WORDING = {
  reprocess: [
    'Reprocess',
    'Rebuilds the records from the stored file, with the importer and transformer as they are now, and validates them.',
  ],
  transform: [
    'Run transformer',
    'Runs on the records as they are now. Only those that change are saved, and their validation results are cleared.',
  ],
} as const;

interface ProcessDialogProps extends Pick<FileRecords, 'source' | 'file' | 'locked'> {
  action: keyof typeof WORDING;
  onClose(): void;
}

export function ProcessDialog({
  action,
  source,
  file: { placementId, name },
  locked,
  onClose,
}: ProcessDialogProps): ReactElement {
  const work = useWork({ inline: true });
  const { result: offer, problem } = useCommand('preparers', { source: source.name, placementId });
  const [chosen, setChosen] = useState<PreparerChoice>({});
  const choice = choiceAmong(offer, chosen);
  const [verb, meaning] = WORDING[action];
  return (
    <Confirm
      title={`${verb}: ${name}`}
      action={verb}
      size="lg"
      work={work}
      isBlocked={!offer || (action === 'transform' && !choice.transformerId)}
      onConfirm={() => work.run(() => send('processRecords', { placementId, action, ...choice }).then(onClose))}
      onCancel={onClose}
    >
      <Text>
        {meaning} {locked > 0 && `It skips ${counted(locked, 'locked record')}. `}The graph follows at the next load.
      </Text>
      <Problem message={problem} />
      {offer && (
        <PreparerSelects
          offer={offer}
          kinds={action === 'transform' ? ['transformer'] : undefined}
          value={choice}
          onChange={setChosen}
        />
      )}
    </Confirm>
  );
}
