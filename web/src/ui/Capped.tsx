import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./buttons";

const MORE_AT_ONCE = 200;

interface CappedProps<T> {
  items: readonly T[];
  first: number;
  children: (shown: T[]) => ComponentChildren;
}

/** The start of a long list, and a button for more. */
export function Capped<T>({ items, first, children }: CappedProps<T>) {
  const [more, setMore] = useState(0);
  const left = items.length - first - more;
  return (
    <>
      {children(items.slice(0, first + more))}
      {left > 0 && (
        <div>
          <Button small onClick={() => setMore(more + MORE_AT_ONCE)}>
            {left > MORE_AT_ONCE ? `Show more of ${items.length.toLocaleString("en")}` : `Show ${left} more`}
          </Button>
        </div>
      )}
    </>
  );
}
