import { TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { Refusal } from '~/engine/model/refusal';
import { ReplaceOrAdd, type SameDateChoice } from './upload-questions';

export interface BatchRow {
  placementId: string;
  name: string;
  snapshotTime: string;
  isExcluded: boolean;
  rowCount: number;
  rejectedRows: number;
}

export function MoveFile({
  file,
  files,
  onClose,
}: {
  file: BatchRow;
  files: BatchRow[];
  onClose(): void;
}): ReactElement {
  const [typed, setTyped] = useState(file.snapshotTime.slice(0, 19));
  const [onSameDate, setOnSameDate] = useState<SameDateChoice>();
  const work = useWork({ inline: true });
  const snapshotTime: string | null = new Date(`${typed}Z`).toJSON();
  const isMoved = snapshotTime !== file.snapshotTime && !file.isExcluded;
  const present = files.filter((other) => isMoved && !other.isExcluded && other.snapshotTime === snapshotTime);
  const move = (): unknown =>
    work.run(async () => {
      if (!snapshotTime) throw new Refusal('Give a date and a time.');
      await send('moveFile', {
        id: file.placementId,
        snapshotTime,
        onSameDate: present.length ? onSameDate : undefined,
      });
      onClose();
    });
  return (
    <Confirm title={`When was ${file.name} true?`} action="Change time" work={work} onConfirm={move} onCancel={onClose}>
      <TextInput
        type="datetime-local"
        step={1}
        max="9999-12-31T23:59:59"
        label="Snapshot time, in UTC"
        description="The next load puts the file at this time."
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <ReplaceOrAdd present={present} value={onSameDate} onChange={setOnSameDate} />
    </Confirm>
  );
}
