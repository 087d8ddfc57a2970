import type { ComponentChildren } from "preact";
import { useAction } from "../../api";
import { Button, Dialog, ErrorNote } from "../../ui";

interface ConfirmProps {
  title: string;
  /** The word on the button. */
  deed: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
}

export function Confirm({ title, deed, onConfirm, onClose, children }: ConfirmProps) {
  const action = useAction(() => onConfirm().then(onClose));
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <ErrorNote error={action.error} />
      <div class="row">
        <Button onClick={onClose}>Keep</Button>
        <Button kind="danger" busy={action.busy} onClick={action.run}>
          {deed}
        </Button>
      </div>
    </Dialog>
  );
}
